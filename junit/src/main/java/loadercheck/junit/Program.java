package loadercheck.junit;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of the native program that this jar carries. */
final class Program {
    /** Names a program to run in its place. */
    static final String PROPERTY = "loadercheck.program";

    private static Path unpacked;

    final BufferedReader output;
    private final Process process;
    private final StringBuffer complaints = new StringBuffer();
    private final Thread forwarder;
    private final Thread stopper;

    Program(List<String> arguments, Path buildFolder) throws IOException {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, System.getProperty(PROPERTY) != null ? System.getProperty(PROPERTY) : unpack(buildFolder).toString());
        process = new ProcessBuilder(command).start();
        stopper = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stopper);
        output = reader(process.getInputStream());
        // The streams are not inherited, since a build tool may talk to this JVM over them.
        forwarder = new Thread(() -> reader(process.getErrorStream()).lines().forEach(line -> {
            System.err.println(line);
            complaints.append(line).append('\n');
        }));
        forwarder.start();
    }

    /** Gives the exit code. */
    int await() throws InterruptedException {
        new Thread(() -> output.lines().forEach(line -> { })).start();
        try {
            forwarder.join();
            return process.waitFor();
        } finally {
            stop();
        }
    }

    void stop() {
        if (process.isAlive()) {
            process.destroy();
        }
        Runtime.getRuntime().removeShutdownHook(stopper);
    }

    String complaints() {
        return complaints.toString().trim();
    }

    private static BufferedReader reader(InputStream stream) {
        return new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8));
    }

    /** Into a new folder that only this user can enter. The system's temporary folder may forbid running programs. */
    private static synchronized Path unpack(Path buildFolder) throws IOException {
        if (unpacked != null) {
            return unpacked;
        }
        String system = System.getProperty("os.name");
        String os = system.startsWith("Windows") ? "windows" : system.startsWith("Mac") ? "macos" : system.equals("Linux") ? "linux" : system;
        String platform = os + "-" + System.getProperty("os.arch");
        String name = os.equals("windows") ? "loadercheck.exe" : "loadercheck";
        try (InputStream packed = Program.class.getResourceAsStream("programs/" + platform + "/bin/" + name)) {
            if (packed == null) {
                throw new IOException("this loadercheck-junit has no program for " + platform
                        + ": install loadercheck with cargo, and name it in the system property " + PROPERTY);
            }
            Path folder = Files.createTempDirectory(buildFolder.toAbsolutePath(), "program");
            Path program = folder.resolve(name);
            folder.toFile().deleteOnExit();
            program.toFile().deleteOnExit();
            Files.copy(packed, program);
            if (!program.toFile().setExecutable(true)) {
                throw new IOException("cannot make " + program + " executable");
            }
            unpacked = program;
            return program;
        }
    }
}
