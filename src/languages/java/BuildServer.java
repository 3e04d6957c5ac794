package fleetgrade;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * Compiles one program after another in a single JVM, which saves starting {@code javac} for each.
 *
 * <p>It runs no student's code. Whatever it fails to build is given to the real {@code javac}, so no student ever sees
 * its messages. {@code languages/warm.rs} says what it reads.
 */
public final class BuildServer {
    // fleetgrade sends a command for each build on one descriptor, and reads our replies from another.
    private static final String COMMANDS_PATH = "/dev/fd/3";
    private static final String REPLIES_PATH = "/dev/fd/4";
    private static final int MAX_COMMAND_LENGTH = 4096;

    // A reply is one of these letters, followed by a number in four bytes.
    private static final byte READY = 'R';
    private static final byte EXITED = 'E';

    /** The second step starts with an option for the JVM and the path of {@code TestCompiler}. */
    private static final int WORDS_THAT_START_TEST_COMPILER = 2;

    public static void main(String[] arguments) throws IOException {
        InputStream commands = new FileInputStream(COMMANDS_PATH);
        OutputStream replies = new FileOutputStream(REPLIES_PATH, true);
        while (true) {
            replies.write(new byte[] {READY, 0, 0, 0, 0});
            byte[] command = new byte[MAX_COMMAND_LENGTH];
            int length = commands.read(command);
            int firstStepLength = Integer.parseInt(split(command, length).get(1));

            byte[] input = new FileInputStream(FileDescriptor.in).readAllBytes();
            List<String> words = split(input, input.length);
            int exitCode = build(words.subList(0, firstStepLength), words.subList(firstStepLength, words.size()));
            replies.write(new byte[] {EXITED, 0, 0, 0, (byte) exitCode});
        }
    }

    private static List<String> split(byte[] bytes, int length) {
        return List.of(new String(bytes, 0, length, StandardCharsets.UTF_8).split("\0", -1));
    }

    private static int build(List<String> firstStep, List<String> secondStep) throws IOException {
        List<String> options = new ArrayList<>(firstStep);
        options.removeIf(option -> option.startsWith("-J"));
        int exitCode = ToolProvider.getSystemJavaCompiler().run(null, null, null, options.toArray(new String[0]));
        if (exitCode == 0 && !secondStep.isEmpty()) {
            String classPath = options.get(options.indexOf("-cp") + 1);
            TestCompiler.compile(classPath, secondStep.subList(WORDS_THAT_START_TEST_COMPILER, secondStep.size()));
        }
        return exitCode;
    }
}
