import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs one student's program on case after case in a single JVM, which saves starting a JVM for each.
 *
 * <p>Each case gets a fresh class loader, so the program's static fields start anew. A case must behave just as
 * it would in a new JVM. Wherever that is in doubt this server ends, and fleetgrade then starts a JVM for each case.
 *
 * <p>The arguments are the folder of the program's classes and the name of its main class. With unit tests, that
 * class is fleetgrade's runner, and each case is one test.
 */
public final class FleetgradeServer {
    private static final boolean RUNS_TESTS = Boolean.getBoolean("fleetgrade.warm-tests");
    private static final Pattern RUNNER_CLASS = Pattern.compile("fleetgrade/(TestRun|Framework|JUnit[45]|Unfit)(\\$.*)?");

    // The patterns below match a field or a method in the form "java/util/Scanner.nextInt".

    /** The members of Java's library that keep no state between cases and start no thread. */
    private static final Pattern ALLOWED = Pattern.compile(String.join("|",
        // The name of an array's class starts with a bracket.
        "\\[.*",
        "java/lang/System\\.(in|out|err|arraycopy|lineSeparator|exit|nanoTime|currentTimeMillis)",
        "java/lang/Class\\.(desiredAssertionStatus|getName|getSimpleName)",
        // These are the basic types, and what the compiler uses for lambdas, records and joining strings.
        "java/lang/(Object|String|StringBuilder|StringBuffer|CharSequence|Math|StrictMath|Number|Integer|Long|Short"
            + "|Byte|Double|Float|Boolean|Character|Enum|Record|Iterable|Comparable|AutoCloseable|Runnable|Throwable"
            + "|AssertionError|invoke/LambdaMetafactory|invoke/StringConcatFactory|runtime/\\w+)\\..*",
        "java/(lang|io|util)/\\w*Exception\\..*",
        "java/(math|util/function|util/regex|util/stream)/.*",
        "java/text/(DecimalFormat|DecimalFormatSymbols|NumberFormat)\\..*",
        "java/nio/charset/StandardCharsets\\..*",
        // These are the usual utilities and collections, with their inner classes such as Map$Entry.
        "java/util/(Scanner|StringTokenizer|StringJoiner|Locale|Random|Arrays|Collections|Objects|Comparator|BitSet"
            + "|Optional\\w*|\\w*SummaryStatistics|(List)?Iterator|Collection|(Array|Linked)?List|Vector|Stack"
            + "|(Priority)?Queue|(Array)?Deque|(Hash|LinkedHash|Tree|Sorted|Navigable|Enum|Abstract)?(Map|Set)(\\$\\w+)?)\\..*",
        // These are the usual streams, readers and writers.
        "java/io/((Buffered|File|Data|ByteArray)?(In|Out)putStream|(Buffered|File|String)?(Reader|Writer)|File"
            + "|InputStreamReader|OutputStreamWriter|PrintStream|PrintWriter|StreamTokenizer|Closeable)\\..*"));

    /** What unit tests may use besides. Each test gets new standard streams, so it may replace them. */
    private static final Pattern ALLOWED_IN_TESTS = Pattern.compile(String.join("|",
        "java/lang/System\\.set(In|Out|Err)",
        "(org/junit/Assert|org/junit/Assume|junit/framework/(Assert|TestCase))\\..*",
        "org/junit/jupiter/(api/(Assertions|Assumptions|DynamicTest)|params/provider/Arguments)\\..*",
        "org/hamcrest/.*",
        "org/assertj/core/(api|data)/(?!Assertions\\.(set|use|register)).*"));

    /**
     * The exceptions to ALLOWED. These members start threads, outlive a case, or could reveal this server. Or they make
     * a set or a map whose order each JVM draws at random, so that one lucky draw would pass every case.
     */
    private static final Pattern DENIED = Pattern.compile(
        ".*\\.(parallel\\w*|intern|deleteOnExit|getStackTrace|getChannel|getFD)|java/util/stream/StreamSupport.*"
            + "|java/util/(Set|Map)\\.(of|ofEntries|copyOf)|.*\\.toUnmodifiable(Set|Map)"
            + "|java/(lang/Object|lang/Enum|util/Objects|util/Arrays)\\.(hashCode|hash|deepHashCode)");

    /** The members of the collections whose order follows the hash codes of their keys. */
    private static final Pattern HASH_ORDERED = Pattern.compile("java/util/(Hash(Map|Set)|stream/Collectors)\\..*");

    /**
     * The members that show the use of an object whose hash code is arbitrary, and differs in a new JVM. They are some
     * of the library's constructors, and the methods by which a program calls a lambda that it has kept.
     */
    private static final Pattern HASHED_BY_IDENTITY = Pattern.compile(
        "java/(lang/StringBu\\w+|util/(ArrayDeque|PriorityQueue|Random))\\.<init>"
            + "|java/(util/function/\\w+|lang/Runnable|util/Comparator)\\.((accept|apply|get)\\w*|test|run|compare)");

    // fleetgrade sends a command for each case on one descriptor, and reads our replies from another.
    private static final String COMMANDS_PATH = "/dev/fd/3";
    private static final String REPLIES_PATH = "/dev/fd/4";
    private static final int MAX_COMMAND_LENGTH = 4096;

    // A reply is one of these letters, followed by a number in four bytes.
    private static final byte READY = 'R';
    private static final byte EXITED = 'E';

    public static void main(String[] arguments) throws Exception {
        Path classFolder = Paths.get(arguments[0]);
        Map<String, byte[]> classFiles = readClassFiles(classFolder);
        String mainClassName = arguments[1];
        if (!isRepeatable(classFiles)) {
            return;
        }

        Locale originalLocale = Locale.getDefault();
        InputStream commands = new FileInputStream(COMMANDS_PATH);
        // The stream is opened for appending.
        OutputStream replies = new FileOutputStream(REPLIES_PATH, true);
        while (true) {
            replies.write(new byte[] {READY, 0, 0, 0, 0});
            String[] programArguments = readCommand(commands);
            // The last case may have changed the locale.
            Locale.setDefault(originalLocale);
            byte exitCode = runCase(new ProgramLoader(classFiles, classFolder), mainClassName, programArguments);
            replies.write(new byte[] {EXITED, 0, 0, 0, exitCode});
        }
    }

    /**
     * Waits for the next case, and returns its arguments. A command is one letter, and then each argument with a
     * zero byte before it.
     */
    private static String[] readCommand(InputStream commands) throws IOException {
        byte[] command = new byte[MAX_COMMAND_LENGTH];
        int length = commands.read(command);
        // The negative limit keeps any empty arguments at the end.
        String[] parts = new String(command, 0, length, "UTF-8").split("\0", -1);
        return Arrays.copyOfRange(parts, 1, parts.length);
    }

    /** Runs the program once with new standard streams, and returns its exit code. */
    private static byte runCase(ClassLoader loader, String mainClassName, String[] arguments) throws Exception {
        UnclosableOutput output = new UnclosableOutput(FileDescriptor.out);
        String encoding = System.getProperty("stdout.encoding", Charset.defaultCharset().name());
        boolean autoFlush = true;
        System.setOut(new PrintStream(output, autoFlush, encoding));
        System.setErr(new PrintStream(new UnclosableOutput(FileDescriptor.err), autoFlush, encoding));
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in) {
            /** The next case still needs the descriptor. */
            @Override
            public void close() {}
        }));

        // JUnit finds classes through this loader.
        Thread.currentThread().setContextClassLoader(loader);
        Method main = loader.loadClass(mainClassName).getMethod("main", String[].class);
        main.setAccessible(true);
        byte exitCode = 0;
        try {
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException uncaught) {
            // An Error, such as a stack overflow, can leave Java's library half set up. So the server ends.
            if (uncaught.getCause() instanceof Error) {
                throw uncaught;
            }
            exitCode = 1;
        }

        // Leftover bytes might or might not be written by a JVM that exits, so the server ends.
        if (output.hasUnflushedBytes()) {
            throw new IllegalStateException("the output was not flushed");
        }
        return exitCode;
    }

    /** Returns the content of each class file in a folder, by a name such as "app/Main". */
    private static Map<String, byte[]> readClassFiles(Path folder) throws IOException {
        Map<String, byte[]> classFiles = new HashMap<>();
        try (Stream<Path> walk = Files.walk(folder)) {
            Iterator<Path> paths = walk.iterator();
            while (paths.hasNext()) {
                Path path = paths.next();
                String fileName = folder.relativize(path).toString();
                if (fileName.endsWith(".class")) {
                    classFiles.put(beforeLastDot(fileName), Files.readAllBytes(path));
                }
            }
        }
        return classFiles;
    }

    private static String beforeLastDot(String name) {
        return name.substring(0, name.lastIndexOf('.'));
    }

    /**
     * Tells whether the program is sure to behave here as it would in a new JVM.
     *
     * <p>It must use only the allowed parts of the library. It also must not have both a collection that is ordered
     * by hash codes and objects whose hash codes are arbitrary, since those codes differ in a new JVM.
     */
    private static boolean isRepeatable(Map<String, byte[]> classFiles) throws IOException {
        boolean usesHashOrder = false;
        boolean hasArbitraryHashCodes = false;

        for (String className : classFiles.keySet()) {
            if (RUNS_TESTS && RUNNER_CLASS.matcher(className).matches()) {
                continue;
            }
            ConstantPool pool = new ConstantPool(classFiles.get(className));
            for (String member : pool.members) {
                boolean isInProgram = classFiles.containsKey(beforeLastDot(member));
                if (!isInProgram && !isAllowed(member)) {
                    return false;
                }
                usesHashOrder |= HASH_ORDERED.matcher(member).matches();
                if (isInProgram) {
                    // "<init>" is a constructor. An object of the program's own class may not define hashCode.
                    hasArbitraryHashCodes |= member.endsWith(".<init>");
                } else {
                    hasArbitraryHashCodes |= HASHED_BY_IDENTITY.matcher(member).matches();
                }
            }
            // The hash code of an array is arbitrary too.
            hasArbitraryHashCodes |= pool.namesArrayType;

            for (String text : pool.texts) {
                if (text != null && needsNewJvm(text)) {
                    return false;
                }
            }
        }

        boolean mayDependOnHashCodes = usesHashOrder && hasArbitraryHashCodes;
        return !mayDependOnHashCodes;
    }

    /** A finalizer would run during a later case. A test's own timeout starts a thread, and is easier to meet here. */
    private static boolean needsNewJvm(String name) {
        return name.equals("finalize") || (RUNS_TESTS && name.toLowerCase(Locale.ROOT).contains("timeout"));
    }

    private static boolean isAllowed(String libraryMember) {
        boolean isListed = ALLOWED.matcher(libraryMember).matches()
            || (RUNS_TESTS && ALLOWED_IN_TESTS.matcher(libraryMember).matches());
        return isListed && !DENIED.matcher(libraryMember).matches();
    }

    /**
     * The constant pool of a class file, which names everything that the class uses.
     *
     * <p>The pool is a list of entries, numbered from 1. Each starts with a tag that gives its kind. An entry that is
     * not a text or a number refers to one or two other entries by their indices.
     */
    private static final class ConstantPool {
        /** The pool follows the file's magic number and version. */
        private static final int POOL_OFFSET = 8;

        private static final int TEXT_TAG = 1;
        private static final int LONG_TAG = 5;
        private static final int DOUBLE_TAG = 6;
        private static final int CLASS_TAG = 7;
        private static final int FIELD_TAG = 9;
        private static final int METHOD_TAG = 10;
        private static final int INTERFACE_METHOD_TAG = 11;

        /** The number of bytes that follow each tag, for entries other than texts. The index is the tag. */
        private static final int[] SIZE_BY_TAG = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        /** Matches the name of an array's class, other than the String[] that every main method takes. */
        private static final String ARRAY_CLASS = "\\[(?!Ljava/lang/String;).*";

        /** The text of each entry. It is null for an entry of another kind. */
        final String[] texts;
        /** The fields and the methods that the class uses, in the form "java/util/Scanner.nextInt". */
        final List<String> members = new ArrayList<>();
        boolean namesArrayType;

        // These hold the tag of each entry, and the indices of the entries that it refers to.
        private final int[] tags;
        private final int[] firstReferences;
        private final int[] secondReferences;

        ConstantPool(byte[] classFile) throws IOException {
            DataInputStream input =
                new DataInputStream(new ByteArrayInputStream(classFile, POOL_OFFSET, classFile.length));
            int endIndex = input.readUnsignedShort();
            texts = new String[endIndex];
            tags = new int[endIndex];
            firstReferences = new int[endIndex];
            secondReferences = new int[endIndex];

            for (int index = 1; index < endIndex; index++) {
                readEntry(input, index);
                // A long or a double takes up two indices.
                if (tags[index] == LONG_TAG || tags[index] == DOUBLE_TAG) {
                    index++;
                }
            }
            for (int index = 1; index < endIndex; index++) {
                recordUse(index);
            }
        }

        private void readEntry(DataInputStream input, int index) throws IOException {
            tags[index] = input.readUnsignedByte();
            if (tags[index] == TEXT_TAG) {
                texts[index] = input.readUTF();
                return;
            }

            // A reference has two bytes, so an entry of four bytes has two references. An entry for a number has
            // none, but we read it in the same way and never use the result.
            int size = SIZE_BY_TAG[tags[index]];
            firstReferences[index] = input.readUnsignedShort();
            if (size == 4) {
                secondReferences[index] = input.readUnsignedShort();
            } else {
                input.skipBytes(size - 2);
            }
        }

        private void recordUse(int index) {
            int tag = tags[index];
            if (tag == FIELD_TAG || tag == METHOD_TAG || tag == INTERFACE_METHOD_TAG) {
                String className = nameOf(firstReferences[index]);
                String memberName = nameOf(secondReferences[index]);
                members.add(String.join(".", className, memberName));
            } else if (tag == CLASS_TAG && nameOf(index).matches(ARRAY_CLASS)) {
                namesArrayType = true;
            }
        }

        /** Returns the name of the class or the member that an entry describes. Its first reference leads there. */
        private String nameOf(int index) {
            return texts[firstReferences[index]];
        }
    }

    /** Loads the program's classes and those of Java's library. Only unit tests see the class path too. */
    private static final class ProgramLoader extends ClassLoader {
        private final Map<String, byte[]> classFiles;
        private final Path classFolder;

        ProgramLoader(Map<String, byte[]> classFiles, Path classFolder) {
            // With no parent, only the JVM's own loader is asked before this loader.
            super(RUNS_TESTS ? getSystemClassLoader() : null);
            this.classFiles = classFiles;
            this.classFolder = classFolder;
        }

        @Override
        protected URL findResource(String name) {
            Path path = classFolder.resolve(name);
            try {
                return Files.exists(path) ? path.toUri().toURL() : null;
            } catch (MalformedURLException error) {
                return null;
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] classFile = classFiles.get(name.replace('.', '/'));
            if (classFile == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, classFile, 0, classFile.length);
        }
    }

    /** A standard output stream that stays open for the next case, even if the program closes it. */
    private static final class UnclosableOutput extends BufferedOutputStream {
        UnclosableOutput(FileDescriptor descriptor) {
            super(new FileOutputStream(descriptor) {
                @Override
                public void close() {}
            });
        }

        boolean hasUnflushedBytes() {
            // BufferedOutputStream keeps the number of bytes in its buffer in this field.
            return count > 0;
        }
    }
}
