package fleetgrade;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles the teacher's tests against the student's classes, which are already built.
 *
 * <p>Whatever does not compile is cut out, until the rest does. A method keeps its head, and gets a body that throws
 * {@code Unfit}. So a missing method costs only the tests that call it.
 *
 * <p>The arguments are {@code alone} or {@code with-program}, the folder for the classes, and the source files. Alone,
 * there is no student, and an empty <i>stand-in</i> is made for each class that the tests lack.
 */
public final class TestCompiler {
    private static final String STUB_MARK = "{ /* unfit */";
    private static final Pattern LAST_NAME = Pattern.compile("([\\w$]+)[^\\w$]*$");
    private static final Pattern BRACKETS = Pattern.compile("\\([^()]*\\)|<[^<>]*>");
    /** Captures the package and the class of a name such as {@code app.Stack}. */
    private static final Pattern CLASS_NAME = Pattern.compile("^(?:import (?:static )?)?((?:[a-z]\\w*\\.)*)([A-Z]\\w*)");
    private static final Pattern IN_LIBRARY = Pattern.compile("location: .*?\\b(?:class|interface|type) (?:java|org)\\.");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager fileManager = compiler.getStandardFileManager(null, null, null);
    private final boolean isAlone;
    private final String classFolder;
    private final String classPath;
    private final Map<String, Source> sources = new LinkedHashMap<>();
    /** Why each field, method or class was cut out. An error about one of them has the same cause. */
    private final Map<String, Cause> causesOfCuts = new HashMap<>();
    /** What {@code TestRun} must know of this build. */
    private final Properties notes = new Properties();

    private SourcePositions positions;

    private TestCompiler(boolean isAlone, String classFolder, String classPath) {
        this.isAlone = isAlone;
        this.classFolder = classFolder;
        this.classPath = classPath;
    }

    public static void main(String[] arguments) throws IOException {
        compile(System.getProperty("java.class.path"), List.of(arguments));
    }

    static void compile(String classPath, List<String> arguments) throws IOException {
        TestCompiler build = new TestCompiler(arguments.get(0).equals("alone"), arguments.get(1), classPath);
        for (String name : arguments.subList(2, arguments.size())) {
            // The copy for public tests lacks some of the teacher's files.
            if (Files.exists(Path.of(name))) {
                build.sources.put(name, new Source(name, Files.readString(Path.of(name))));
            }
        }
        boolean isBuilt = false;
        while (!isBuilt) {
            isBuilt = build.compileOrCut();
        }
        build.fileManager.close();
        try (Writer writer = Files.newBufferedWriter(Path.of(build.classFolder, "fleetgrade", "notes.properties"))) {
            build.notes.store(writer, null);
        }
    }

    /** Writes the classes and returns true, or else changes the sources for another try. */
    private boolean compileOrCut() throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        // Joining strings in the usual way makes the JVM generate code, in every test anew.
        List<String> options = List.of("-XDstringConcat=inline", "-proc:none", "-implicit:none", "-sourcepath", "",
                "-Xdiags:verbose", "-parameters", "-Xmaxerrs", "10000", "-d", classFolder, "-cp", classPath);
        JavacTask task = (JavacTask) compiler.getTask(null, fileManager, diagnostics, options, null, sources.values());
        positions = Trees.instance(task).getSourcePositions();
        for (CompilationUnitTree unit : task.parse()) {
            sourceOf(unit.getSourceFile()).unit = unit;
        }
        // A syntax error is the teacher's own.
        errorsIn(diagnostics).forEach(TestCompiler::giveUp);

        task.analyze();
        List<Diagnostic<? extends JavaFileObject>> errors = errorsIn(diagnostics);
        if (errors.isEmpty()) {
            noteClasses();
            task.generate();
            errorsIn(diagnostics).forEach(TestCompiler::giveUp);
            return true;
        }
        int sourceCount = sources.size();
        if (isAlone) {
            errors.forEach(this::addStandIn);
        }
        if (sources.size() == sourceCount) {
            errors.forEach(this::cut);
            sources.values().forEach(Source::applyCuts);
        }
        return false;
    }

    private static List<Diagnostic<? extends JavaFileObject>> errorsIn(DiagnosticCollector<JavaFileObject> collector) {
        List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>(collector.getDiagnostics());
        errors.removeIf(diagnostic -> diagnostic.getKind() != Diagnostic.Kind.ERROR);
        return errors;
    }

    private static void giveUp(Diagnostic<? extends JavaFileObject> error) {
        String place = error.getSource() == null ? "" : error.getSource().getName() + ":" + error.getLineNumber() + ": ";
        System.err.println(place + error.getMessage(Locale.ROOT));
        System.exit(1);
    }

    private Source sourceOf(JavaFileObject file) {
        return file == null ? null : sources.get(file.getName());
    }

    private void noteClasses() {
        for (Source source : sources.values()) {
            for (Tree type : source.unit.getTypeDecls()) {
                if (type instanceof ClassTree) {
                    String name = source.packagePrefix() + ((ClassTree) type).getSimpleName();
                    notes.setProperty("class " + name, source.name);
                }
            }
        }
    }

    private static boolean isAboutUnknownName(Diagnostic<?> error) {
        return error.getCode().matches("compiler\\.err\\.(cant\\.resolve.*|doesnt\\.exist|import\\.static\\.not\\.found)");
    }

    private void addStandIn(Diagnostic<? extends JavaFileObject> error) {
        Source source = sourceOf(error.getSource());
        if (source == null || !isAboutUnknownName(error)) {
            return;
        }
        Matcher name = CLASS_NAME.matcher(source.textAt(error));
        if (!name.find() || causesOfCuts.containsKey(name.group(2))) {
            return;
        }
        String className = name.group(2);
        boolean isConstant = className.equals(className.toUpperCase(Locale.ROOT))
                && error.getMessage(Locale.ROOT).contains("variable " + className)
                && !source.text.startsWith(".", (int) error.getEndPosition());
        // An error about a member, as in `Arrays.misspelt`, starts with a class that exists.
        boolean isAboutMember = error.getMessage(Locale.ROOT).contains("location:") && name.end() < source.textAt(error).length()
                && !source.textAt(error).startsWith("import");
        if (isConstant || isAboutMember || notes.containsKey("absent " + className)) {
            return;
        }
        String prefix = name.group(1).isEmpty() ? source.packagePrefix() : name.group(1);
        String header = prefix.isEmpty() ? "" : "package " + prefix.substring(0, prefix.length() - 1) + "; ";
        String file = "fleetgrade/stand-ins/" + className + ".java";
        // As an exception, the class can stand wherever a test names a class.
        sources.put(file, new Source(file, header + "public class " + className + " extends RuntimeException {}"));
        notes.setProperty("absent " + className, "");
    }

    /** Plans the smallest cut that removes an error. */
    private void cut(Diagnostic<? extends JavaFileObject> error) {
        Source source = sourceOf(error.getSource());
        if (source == null || source.packagePrefix().equals("fleetgrade.")) {
            giveUp(error);
        }
        List<Tree> parts = new ArrayList<>(source.unit.getImports());
        parts.addAll(source.unit.getTypeDecls());
        Tree part = innermostMember(source, parts, error.getPosition());
        if (part == null) {
            giveUp(error);
        }
        Cause cause = causeOf(error, source);
        BlockTree body = part instanceof MethodTree ? ((MethodTree) part).getBody() : null;
        if (body != null && holds(source, body, error.getPosition()) && !isStub(source, body)) {
            // Alone, the tests are only listed. A set-up that does nothing lets the framework reach them all.
            boolean mayBeEmpty = isAlone && String.valueOf(((MethodTree) part).getReturnType()).equals("void");
            replace(source, body, STUB_MARK + (mayBeEmpty ? "" : cause.statement()) + "}");
        } else if (part instanceof BlockTree) {
            String modifier = ((BlockTree) part).isStatic() ? "static " : "";
            replace(source, part, isAlone ? "" : modifier + "{ if (true) " + cause.statement() + "}");
        } else {
            remove(source, part, cause);
        }
    }

    private Tree innermostMember(Source source, List<? extends Tree> members, long position) {
        for (Tree member : members) {
            if (holds(source, member, position)) {
                List<? extends Tree> inner = member instanceof ClassTree ? ((ClassTree) member).getMembers() : List.of();
                Tree innerMember = innermostMember(source, inner, position);
                return innerMember == null ? member : innerMember;
            }
        }
        return null;
    }

    private void remove(Source source, Tree part, Cause cause) {
        replace(source, part, "");
        String name = "";
        String annotations = "";
        if (part instanceof MethodTree) {
            name = ((MethodTree) part).getName().toString();
            annotations = ((MethodTree) part).getModifiers().toString();
        } else if (part instanceof VariableTree) {
            name = ((VariableTree) part).getName().toString();
        } else if (part instanceof ClassTree) {
            name = ((ClassTree) part).getSimpleName().toString();
            annotations = part.toString();
        }
        causesOfCuts.putIfAbsent(name, cause);
        if (Pattern.compile("@[\\w.]*Test").matcher(annotations).find()) {
            notes.putIfAbsent("cut " + name, cause.isMissing + " " + cause.name + " " + cause.message);
        }
    }

    private Cause causeOf(Diagnostic<? extends JavaFileObject> error, Source source) {
        String message = error.getMessage(Locale.ROOT);
        boolean isUnknown = isAboutUnknownName(error);
        String code = source.textAt(error);
        // Without what stands in brackets, the faulty code ends in the name that the error is about.
        while (BRACKETS.matcher(code).find()) {
            code = BRACKETS.matcher(code).replaceAll("");
        }
        Matcher lastName = LAST_NAME.matcher(code);
        String name = lastName.find() ? lastName.group(1) : "";
        if (isUnknown && causesOfCuts.containsKey(name)) {
            return causesOfCuts.get(name);
        }
        return new Cause(isUnknown && !IN_LIBRARY.matcher(message).find(), name, message);
    }

    private boolean holds(Source source, Tree tree, long position) {
        return positions.getStartPosition(source.unit, tree) <= position
                && position < positions.getEndPosition(source.unit, tree);
    }

    private boolean isStub(Source source, Tree body) {
        return source.text.startsWith(STUB_MARK, (int) positions.getStartPosition(source.unit, body));
    }

    private void replace(Source source, Tree tree, String replacement) {
        int start = (int) positions.getStartPosition(source.unit, tree);
        source.cuts.putIfAbsent(start, Map.entry((int) positions.getEndPosition(source.unit, tree), replacement));
    }

    /** Why a piece of the tests does not compile. {@code Unfit} explains the fields. */
    private static final class Cause {
        final boolean isMissing;
        final String name;
        final String message;

        Cause(boolean isMissing, String name, String message) {
            this.isMissing = isMissing;
            this.name = name;
            this.message = message;
        }

        String statement() {
            String quoted = message.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
            return "throw fleetgrade.Unfit.raise(" + isMissing + ", \"" + name + "\", \"" + quoted + "\");";
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        final String name;
        String text;
        CompilationUnitTree unit;
        /** For the start of each planned cut, its end and what takes its place. */
        final TreeMap<Integer, Map.Entry<Integer, String>> cuts = new TreeMap<>();

        Source(String name, String text) {
            super(uriOf(name), Kind.SOURCE);
            this.name = name;
            this.text = text;
        }

        private static URI uriOf(String name) {
            return Path.of(name).toUri();
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public CharSequence getCharContent(boolean ignoresEncodingErrors) {
            return text;
        }

        String packagePrefix() {
            return unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        }

        String textAt(Diagnostic<?> error) {
            boolean hasRange = 0 <= error.getStartPosition() && error.getStartPosition() < error.getEndPosition();
            return hasRange ? text.substring((int) error.getStartPosition(), (int) error.getEndPosition()) : "";
        }

        /** Every line keeps its number, so that a stack trace fits the teacher's file. */
        void applyCuts() {
            StringBuilder rest = new StringBuilder();
            int offset = 0;
            for (int start : cuts.keySet()) {
                if (start >= offset) {
                    rest.append(text, offset, start).append(cuts.get(start).getValue());
                    offset = cuts.get(start).getKey();
                    rest.append(text.substring(start, offset).replaceAll("[^\n]", ""));
                }
            }
            text = rest + text.substring(offset);
            cuts.clear();
        }
    }
}
