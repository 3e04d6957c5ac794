import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.*;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/**
 * Reads a student's Java program for the rules about the source. javac resolves every name, and none of the
 * student's code runs. {@code languages/reading.rs} explains the reading that is printed, and its words.
 *
 * <p>The arguments are those of javac. Standard input has fields that end with a zero byte: a text that every path
 * into the program's folder has, whether there is a driver, the names that unit tests mention, and then the author
 * and the name of each file.
 */
public class FleetgradeReader extends TreePathScanner<Void, FleetgradeReader.Piece> {
    /** Matches a comment, a text block, a string, a character or a word. Only a word is captured. */
    private static final Pattern TOKEN = Pattern.compile(
            "//[^\\n]*+|/\\*.*?\\*/|\"\"\".*?\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'"
                    + "|(\\p{javaJavaIdentifierPart}++)",
            Pattern.DOTALL);
    /** With these a program can reach a name that its source does not spell. */
    private static final List<String> HIDERS = Arrays.asList(
            "java.lang.reflect.Method", "java.lang.reflect.Constructor", "java.lang.reflect.Field",
            "java.lang.invoke.MethodHandle", "javax.script.ScriptEngine");

    /** A class, a method, a field, a lambda or an import. */
    static final class Piece {
        int index;
        String role = "ordinary";
        final List<String> links = new ArrayList<>();
        final List<String> uses = new ArrayList<>();
    }

    private final JavacTask task;
    private final Trees trees;
    private final List<Piece> pieces = new ArrayList<>();
    private final Map<Element, Piece> piecesByElement = new HashMap<>();
    /** For each interface, a piece that may call every lambda of that interface. */
    private final Map<Element, Piece> lambdasByInterface = new HashMap<>();
    private final Map<Name, List<ExecutableElement>> ownMethods = new HashMap<>();
    private final Set<Element> ownElements = new HashSet<>();
    private final Map<String, String> authors = new HashMap<>();
    private String folderMark;
    private boolean hasDriver;
    private List<String> namesInTests;

    // These describe the file that is being read.
    private CompilationUnitTree unit;
    private String file;
    private String author;
    private Piece[] piecesByOffset;

    private FleetgradeReader(JavacTask task) {
        this.task = task;
        this.trees = Trees.instance(task);
    }

    public static void main(String[] arguments) throws IOException {
        // javac finds further files by itself, and must read their source although their classes exist.
        List<String> options = new ArrayList<>(Arrays.asList("-Xprefer:source", "-proc:none"));
        List<String> sources = new ArrayList<>();
        for (String argument : arguments) {
            (argument.endsWith(".java") ? sources : options).add(argument);
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StandardJavaFileManager files = compiler.getStandardFileManager(diagnostics, null, null);
        JavacTask task = (JavacTask)
                compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjectsFromStrings(sources));
        Set<CompilationUnitTree> units = new LinkedHashSet<>();
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.PARSE) units.add(event.getCompilationUnit());
            }
        });
        task.analyze();
        for (Diagnostic<?> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) throw new IOException(diagnostic.toString());
        }

        FleetgradeReader reader = new FleetgradeReader(task);
        reader.readQuestion();
        for (CompilationUnitTree unit : units) reader.listOwnElements(unit);
        for (CompilationUnitTree unit : units) reader.read(unit);
        System.out.write(reader.asJson().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    private void readQuestion() throws IOException {
        String[] fields = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0");
        folderMark = fields[0];
        hasDriver = Boolean.parseBoolean(fields[1]);
        namesInTests = Arrays.asList(fields[2].split(" "));
        for (int index = 3; index < fields.length; index += 2) authors.put(fields[index + 1], fields[index]);
    }

    private void open(CompilationUnitTree opened) {
        unit = opened;
        String path = Paths.get(unit.getSourceFile().toUri()).normalize().toString();
        int markIndex = path.indexOf(folderMark);
        file = markIndex < 0 ? path : path.substring(markIndex + folderMark.length());
        author = markIndex < 0 ? "teacher" : authors.getOrDefault(file, "student");
    }

    private void listOwnElements(CompilationUnitTree listed) {
        open(listed);
        if (author.equals("teacher")) return;
        new TreePathScanner<Void, Void>() {
            @Override
            public Void visitClass(ClassTree tree, Void nothing) {
                Element type = trees.getElement(getCurrentPath());
                ownElements.add(type);
                ownElements.add(task.getElements().getPackageOf(type));
                for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
                    ownMethods.computeIfAbsent(method.getSimpleName(), name -> new ArrayList<>()).add(method);
                }
                return super.visitClass(tree, nothing);
            }
        }.scan(unit, null);
    }

    private void read(CompilationUnitTree source) throws IOException {
        open(source);
        CharSequence text = unit.getSourceFile().getCharContent(true);
        piecesByOffset = new Piece[text.length()];
        scan(unit, enter(unit, newPiece(), true));
        Matcher token = TOKEN.matcher(text);
        while (token.find()) {
            Piece piece = piecesByOffset[token.start()];
            if (piece != null && token.group(1) != null && SourceVersion.isKeyword(token.group(1))) {
                use(piece, token.group(1), token.start(), "outside");
            }
        }
    }

    /** Starts the piece for a declaration. All the teacher's code is taken to run. */
    private Piece enter(Tree tree, Piece piece, boolean isEntry) {
        if (author.equals("shared")) {
            piece.role = "spare";
        } else if (isEntry || author.equals("teacher")) {
            piece.role = "entry";
        }
        if (isWritten(tree)) Arrays.fill(piecesByOffset, (int) startOf(tree), (int) endOf(tree), piece);
        return piece;
    }

    @Override
    public Void visitImport(ImportTree tree, Piece outer) {
        // Nothing shows which problem's code needs an `import java.util.*` in a file that several share.
        if (author.equals("shared") && tree.getQualifiedIdentifier().toString().endsWith("*")) {
            Piece wildcard = enter(tree, newPiece(), false);
            link(newEntry(), wildcard, "may-call", null);
            return super.visitImport(tree, wildcard);
        }
        return super.visitImport(tree, outer);
    }

    private Piece newEntry() {
        Piece piece = newPiece();
        piece.role = "entry";
        return piece;
    }

    @Override
    public Void visitClass(ClassTree tree, Piece outer) {
        TypeElement type = (TypeElement) trees.getElement(getCurrentPath());
        Piece piece = enter(tree, pieceOf(type), false);
        if (type.getNestingKind() == NestingKind.ANONYMOUS) link(outer, piece, "needs", null);
        use(piece, tree.getSimpleName(), startOf(tree), "own");
        return super.visitClass(tree, piece);
    }

    @Override
    public Void visitMethod(MethodTree tree, Piece outer) {
        ExecutableElement method = (ExecutableElement) trees.getElement(getCurrentPath());
        boolean isMain = tree.getName().contentEquals("main")
                && method.getParameters().stream().allMatch(each -> each.asType().toString().startsWith("java.lang.String["));
        Piece piece = enter(tree, pieceOf(method), isMain && !hasDriver);
        // Under a driver the student's `main` is trial code, which counts only if something calls it.
        if (isMain && hasDriver && !author.equals("teacher")) piece.role = "spare";
        link(piece, outer, "needs", null);
        boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
        Name calledName = (isConstructor ? method.getEnclosingElement() : method).getSimpleName();
        if (calledName.length() > 0 && namesInTests.contains(calledName.toString())) {
            link(newEntry(), piece, "may-call", null);
        }
        // A library may call a method that overrides one of its own, such as `compareTo`.
        if (overridesOutsideMethod(method, method.getEnclosingElement().asType())) link(outer, piece, "may-call", null);
        use(piece, tree.getName(), startOf(tree), "own");
        return super.visitMethod(tree, piece);
    }

    @Override
    public Void visitVariable(VariableTree tree, Piece outer) {
        Element variable = trees.getElement(getCurrentPath());
        if (variable == null || !variable.getKind().isField()) return super.visitVariable(tree, outer);
        Piece piece = enter(tree, pieceOf(variable), false);
        if (!author.equals("shared")) link(outer, piece, "needs", null);
        Set<Modifier> modifiers = variable.getModifiers();
        if (modifiers.contains(Modifier.STATIC) && !modifiers.contains(Modifier.FINAL)) {
            use(piece, "@global", startOf(tree), "outside");
        }
        return super.visitVariable(tree, piece);
    }

    @Override
    public Void visitLambdaExpression(LambdaExpressionTree tree, Piece outer) {
        return super.visitLambdaExpression(tree, enterLambda(tree, outer));
    }

    private Piece enterLambda(Tree tree, Piece outer) {
        Piece piece = enter(tree, newPiece(), false);
        piece.role = outer.role.equals("spare") ? "spare" : "ordinary";
        link(outer, piece, "calls", null);
        Element implemented = task.getTypes().asElement(trees.getTypeMirror(getCurrentPath()));
        link(lambdasOf(implemented), piece, "may-call", null);
        return piece;
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Piece outer) {
        Piece piece = enterLambda(tree, outer);
        refer(piece, tree, tree.getName(), tree.getQualifierExpression());
        return super.visitMemberReference(tree, piece);
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Piece piece) {
        refer(piece, tree, tree.getName(), null);
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Piece piece) {
        refer(piece, tree, tree.getIdentifier(), tree.getExpression());
        return super.visitMemberSelect(tree, piece);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Piece piece) {
        Element constructor = trees.getElement(getCurrentPath());
        if (isOwn(constructor)) link(piece, pieceOf(constructor), "calls", placeAt(startOf(tree)));
        return super.visitNewClass(tree, piece);
    }

    @Override
    public Void visitBinary(BinaryTree tree, Piece piece) {
        // Joining an object to a string calls its `toString`.
        if (tree.getKind() == Tree.Kind.PLUS) {
            for (Tree operand : Arrays.asList(tree.getLeftOperand(), tree.getRightOperand())) {
                for (ExecutableElement method : ownMethodsNamed(task.getElements().getName("toString"))) {
                    if (isOwn(typeOf(operand)) && isSubtype(method.getEnclosingElement(), typeOf(operand))) {
                        link(piece, pieceOf(method), "may-call", placeAt(startOf(operand)));
                    }
                }
            }
        }
        return super.visitBinary(tree, piece);
    }

    @Override
    public Void scan(Tree tree, Piece piece) {
        if (tree instanceof ForLoopTree || tree instanceof EnhancedForLoopTree
                || tree instanceof WhileLoopTree || tree instanceof DoWhileLoopTree) {
            use(piece, "@loop", startOf(tree), "outside");
        }
        return super.scan(tree, piece);
    }

    /** Records one name. The {@code owner} is what stands before its dot, or null. */
    private void refer(Piece piece, Tree tree, Name name, ExpressionTree owner) {
        Element element = trees.getElement(getCurrentPath());
        long offset = isWritten(tree) ? endOf(tree) - 1 : -1;
        // The member that an `import static` names has no element.
        Element container = element == null ? typeOf(owner) : element.getEnclosingElement();
        if (element instanceof PackageElement) container = null;
        boolean isOwn = isOwn(element == null ? container : element);
        String meaning = isOwn ? "own" : "outside";

        if (element instanceof ExecutableElement) {
            boolean isSuper = owner != null && lastName(owner).equals("super");
            boolean mayBeOverridden = !isSuper && linkOverriders(piece, (ExecutableElement) element, owner, offset);
            if (mayBeOverridden && !isOwn) meaning = "unclear";
            if (element.getModifiers().contains(Modifier.ABSTRACT)) {
                link(piece, lambdasOf(container), "may-call", placeAt(offset));
            }
            if (HIDERS.contains(container.toString())) hide(piece, container.getSimpleName(), offset);
            if (isOwn) link(piece, pieceOf(element), "calls", placeAt(offset));
        } else if (isOwn && element != null && (element.getKind().isField() || element instanceof TypeElement)) {
            link(piece, pieceOf(element), "needs", null);
        }

        List<CharSequence> qualifiers = new ArrayList<>();
        if (owner != null) qualifiers.add(lastName(owner));
        for (Element qualifier : Arrays.asList(container, typeOf(owner))) {
            if (qualifier != null) qualifiers.add(qualifier.getSimpleName());
        }
        if (!SourceVersion.isKeyword(name)) use(piece, name, offset, meaning, qualifiers);
    }

    /** Links a call to the student's methods that may run in place of the named one. Says whether there are any. */
    private boolean linkOverriders(Piece piece, ExecutableElement named, ExpressionTree owner, long offset) {
        boolean hasOverrider = false;
        for (ExecutableElement method : ownMethodsNamed(named.getSimpleName())) {
            TypeElement type = (TypeElement) method.getEnclosingElement();
            boolean fitsOwner = !(typeOf(owner) instanceof TypeElement) || isSubtype(type, typeOf(owner));
            if (fitsOwner && task.getElements().overrides(method, named, type)) {
                link(piece, pieceOf(method), "may-call", placeAt(offset));
                hasOverrider = true;
            }
        }
        return hasOverrider;
    }

    private void hide(Piece piece, Name hider, long offset) {
        use(piece, hider, offset, "hiding");
        // A driver that works by reflection may call any of the student's methods but their trial.
        if (!author.equals("teacher")) return;
        for (List<ExecutableElement> methods : ownMethods.values()) {
            for (ExecutableElement method : methods) {
                if (!method.getSimpleName().contentEquals("main")) link(piece, pieceOf(method), "may-call", null);
            }
        }
    }

    private boolean overridesOutsideMethod(ExecutableElement method, TypeMirror type) {
        for (TypeMirror supertype : task.getTypes().directSupertypes(type)) {
            Element ancestor = task.getTypes().asElement(supertype);
            for (ExecutableElement other : ElementFilter.methodsIn(ancestor.getEnclosedElements())) {
                if (!isOwn(ancestor) && other.getSimpleName().equals(method.getSimpleName())) return true;
            }
            if (overridesOutsideMethod(method, supertype)) return true;
        }
        return false;
    }

    private boolean isOwn(Element element) {
        if (element instanceof PackageElement) return ownElements.contains(element);
        for (Element outer = element; outer != null; outer = outer.getEnclosingElement()) {
            if (outer instanceof TypeElement) return ownElements.contains(outer);
        }
        return false;
    }

    private boolean isSubtype(Element type, Element supertype) {
        return task.getTypes().isSubtype(type.asType(), task.getTypes().erasure(supertype.asType()));
    }

    /** The class of an expression that is a child of the current tree, or null. */
    private Element typeOf(Tree child) {
        TypeMirror type = child == null ? null : trees.getTypeMirror(new TreePath(getCurrentPath(), child));
        return type == null ? null : task.getTypes().asElement(type);
    }

    private static String lastName(Tree tree) {
        if (tree instanceof MemberSelectTree) return ((MemberSelectTree) tree).getIdentifier().toString();
        return tree instanceof IdentifierTree ? tree.toString() : "?";
    }

    private List<ExecutableElement> ownMethodsNamed(Name name) {
        return ownMethods.getOrDefault(name, Collections.emptyList());
    }

    private Piece newPiece() {
        Piece piece = new Piece();
        piece.index = pieces.size();
        pieces.add(piece);
        return piece;
    }

    private Piece pieceOf(Element element) {
        return piecesByElement.computeIfAbsent(element, key -> newPiece());
    }

    private Piece lambdasOf(Element implemented) {
        return lambdasByInterface.computeIfAbsent(implemented, key -> newPiece());
    }

    /** javac adds code of its own, such as a constructor, and gives it no end. */
    private boolean isWritten(Tree tree) {
        return startOf(tree) >= 0 && endOf(tree) > startOf(tree);
    }

    private long startOf(Tree tree) {
        return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private long endOf(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** The JSON for a place in the student's code, or null for any other place. */
    private String placeAt(long offset) {
        if (offset < 0 || author.equals("teacher")) return null;
        return "{\"file\":" + quoted(file) + ",\"line\":" + unit.getLineMap().getLineNumber(offset) + "}";
    }

    private void link(Piece piece, Piece target, String kind, String place) {
        piece.links.add("{\"target\":" + target.index + ",\"kind\":\"" + kind + "\",\"place\":" + place + "}");
    }

    private void use(Piece piece, CharSequence name, long offset, String meaning) {
        use(piece, name, offset, meaning, Collections.emptyList());
    }

    private void use(Piece piece, CharSequence name, long offset, String meaning, List<CharSequence> qualifiers) {
        String place = placeAt(offset);
        if (place == null) return;
        StringJoiner list = new StringJoiner(",", "[", "]");
        for (CharSequence qualifier : qualifiers) list.add(quoted(qualifier));
        piece.uses.add("{\"name\":" + quoted(name) + ",\"qualifiers\":" + list + ",\"place\":" + place
                + ",\"meaning\":\"" + meaning + "\"}");
    }

    private static String quoted(CharSequence text) {
        StringBuilder json = new StringBuilder("\"");
        for (char character : text.toString().toCharArray()) {
            boolean needsEscape = character < ' ' || character == '"' || character == '\\';
            json.append(needsEscape ? String.format("\\u%04x", (int) character) : String.valueOf(character));
        }
        return json.append('"').toString();
    }

    private String asJson() {
        StringJoiner json = new StringJoiner(",", "{\"pieces\":[", "]}");
        for (Piece piece : pieces) {
            json.add("{\"role\":\"" + piece.role + "\",\"links\":" + piece.links + ",\"uses\":" + piece.uses + "}");
        }
        return json.toString();
    }
}
