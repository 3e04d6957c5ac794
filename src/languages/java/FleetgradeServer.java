import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs one program on case after case, each time from a fresh class loader. It ends wherever it has a doubt. */
public final class FleetgradeServer {
    /** The members that keep no state of their own and start no thread, as owner.name. */
    private static final Pattern ALLOWED = Pattern.compile(String.join("|",
        "\\[.*",
        "java/lang/System\\.(in|out|err|arraycopy|lineSeparator|exit|nanoTime|currentTimeMillis)",
        "java/lang/Class\\.(desiredAssertionStatus|getName|getSimpleName)",
        "java/lang/(Object|String|StringBuilder|StringBuffer|CharSequence|Math|StrictMath|Number|Integer|Long|Short"
            + "|Byte|Double|Float|Boolean|Character|Enum|Record|Iterable|Comparable|AutoCloseable|Runnable|Throwable"
            + "|AssertionError|invoke/LambdaMetafactory|invoke/StringConcatFactory|runtime/\\w+)\\..*",
        "java/(lang|io|util)/\\w*Exception\\..*",
        "java/(math|util/function|util/regex|util/stream)/.*",
        "java/text/(DecimalFormat|DecimalFormatSymbols|NumberFormat)\\..*",
        "java/nio/charset/StandardCharsets\\..*",
        "java/util/(Scanner|StringTokenizer|StringJoiner|Locale|Random|Arrays|Collections|Objects|Comparator|BitSet"
            + "|Optional\\w*|\\w*SummaryStatistics|(List)?Iterator|Collection|(Array|Linked)?List|Vector|Stack"
            + "|(Priority)?Queue|(Array)?Deque|(Hash|LinkedHash|Tree|Sorted|Navigable|Enum|Abstract)?(Map|Set)(\\$\\w+)?)\\..*",
        "java/io/((Buffered|File|Data|ByteArray)?(In|Out)putStream|(Buffered|File|String)?(Reader|Writer)|File"
            + "|InputStreamReader|OutputStreamWriter|PrintStream|PrintWriter|StreamTokenizer|Closeable)\\..*"));
    private static final Pattern DENIED = Pattern.compile(
        ".*\\.(parallel\\w*|intern|deleteOnExit|getStackTrace|getChannel|getFD)|java/util/stream/StreamSupport.*"
            + "|java/(lang/Object|lang/Enum|util/Objects|util/Arrays)\\.(hashCode|hash|deepHashCode)");
    /** The order of these follows their keys' hash codes, which for most objects differ from a cold run's. */
    private static final Pattern HASHED = Pattern.compile("java/util/(Hash(Map|Set)|stream/Collectors)\\..*");
    private static final Pattern HASHED_BY_IDENTITY =
        Pattern.compile("java/(lang/StringBu\\w+|util/(ArrayDeque|PriorityQueue|Random))\\.<init>");

    public static void main(String[] words) throws Exception {
        Map<String, byte[]> classes = classesIn(Paths.get(words[0]));
        if (!isRepeatable(classes)) {
            return;
        }
        Locale locale = Locale.getDefault();
        InputStream orders = new FileInputStream("/dev/fd/3");
        OutputStream replies = new FileOutputStream("/dev/fd/4", true);
        byte[] order = new byte[4096];
        while (true) {
            replies.write(new byte[] {'R', 0, 0, 0, 0});
            String[] parts = new String(order, 0, orders.read(order), "UTF-8").split("\0", -1);
            Locale.setDefault(locale);
            byte code = run(new Loader(classes), words[1], Arrays.copyOfRange(parts, 1, parts.length));
            replies.write(new byte[] {'E', 0, 0, 0, code});
        }
    }

    /** Returns the exit code. */
    private static byte run(ClassLoader loader, String name, String[] arguments) throws Exception {
        Buffer out = new Buffer(FileDescriptor.out);
        String encoding = System.getProperty("stdout.encoding", Charset.defaultCharset().name());
        System.setOut(new PrintStream(out, true, encoding));
        System.setErr(new PrintStream(new Buffer(FileDescriptor.err), true, encoding));
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in) {
            @Override
            public void close() {}
        }));
        Method main = loader.loadClass(name).getMethod("main", String[].class);
        main.setAccessible(true);
        byte code = 0;
        try {
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException thrown) {
            // An Error, such as a full stack, can leave the library half set up.
            if (thrown.getCause() instanceof Error) {
                throw thrown;
            }
            code = 1;
        }
        if (out.holdsBytes()) {
            throw new IllegalStateException("the output was not flushed");
        }
        return code;
    }

    private static Map<String, byte[]> classesIn(Path folder) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Iterator<Path> each = paths.iterator(); each.hasNext(); ) {
                Path path = each.next();
                String name = folder.relativize(path).toString();
                if (name.endsWith(".class")) {
                    classes.put(name.substring(0, name.lastIndexOf('.')), Files.readAllBytes(path));
                }
            }
        }
        return classes;
    }

    private static boolean isRepeatable(Map<String, byte[]> classes) throws IOException {
        boolean hashes = false;
        boolean hasObjects = false;
        for (byte[] file : classes.values()) {
            Constants constants = new Constants(file);
            for (String member : constants.members) {
                boolean isOwn = classes.containsKey(member.substring(0, member.lastIndexOf('.')));
                if (!isOwn && (!ALLOWED.matcher(member).matches() || DENIED.matcher(member).matches())) {
                    return false;
                }
                hashes |= HASHED.matcher(member).matches();
                hasObjects |= isOwn ? member.endsWith(".<init>") : HASHED_BY_IDENTITY.matcher(member).matches();
            }
            hasObjects |= constants.namesAnArrayType;
            // A finalizer would run during a later case.
            if (Arrays.asList(constants.texts).contains("finalize")) {
                return false;
            }
        }
        return !(hashes && hasObjects);
    }

    /** A class file's constant pool, which names all that the class uses. */
    private static final class Constants {
        private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
        /** The bytes of each other kind of entry, by its tag. */
        private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        final String[] texts;
        final List<String> members = new ArrayList<>();
        boolean namesAnArrayType;

        Constants(byte[] file) throws IOException {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file, 8, file.length));
            texts = new String[in.readUnsignedShort()];
            int[] tags = new int[texts.length], first = new int[texts.length], second = new int[texts.length];
            for (int at = 1; at < texts.length; at += tags[at] == LONG || tags[at] == DOUBLE ? 2 : 1) {
                tags[at] = in.readUnsignedByte();
                if (tags[at] == TEXT) {
                    texts[at] = in.readUTF();
                    continue;
                }
                int size = SIZES[tags[at]];
                first[at] = in.readUnsignedShort();
                second[at] = size == 4 ? in.readUnsignedShort() : in.skipBytes(size - 2);
            }
            for (int at = 1; at < texts.length; at++) {
                if (tags[at] >= FIELD && tags[at] <= INTERFACE_METHOD) {
                    members.add(String.join(".", texts[first[first[at]]], texts[first[second[at]]]));
                }
                namesAnArrayType |= tags[at] == CLASS && texts[first[at]].matches("\\[(?!Ljava/lang/String;).*");
            }
        }
    }

    /** Sees the program's classes and the platform's, and not this server. */
    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes) {
            super(null);
            this.classes = classes;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = classes.get(name.replace('.', '/'));
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, file, 0, file.length);
        }
    }

    /** A standard stream that a program can close without closing it for the next case. */
    private static final class Buffer extends BufferedOutputStream {
        Buffer(FileDescriptor descriptor) {
            super(new FileOutputStream(descriptor) {
                @Override
                public void close() {}
            });
        }

        boolean holdsBytes() {
            return count > 0;
        }
    }
}
