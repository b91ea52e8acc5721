package loadercheck.junit;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The check of one test class: its command line, and a test for each rule of its report. */
final class Check {
    private static final String PROPERTY = "loadercheck.";
    private static final List<String> JVM_OPTIONS = ManagementFactory.getRuntimeMXBean().getInputArguments();

    private final Class<?> test;
    private final List<String> options;
    private final Path out = Paths.get(new File("pom.xml").exists() ? "target" : "build", "loadercheck");

    Check(Class<?> test, List<String> options) {
        this.test = test;
        this.options = options;
    }

    Stream<DynamicTest> run() throws IOException, InterruptedException {
        Files.createDirectories(out);
        Files.write(output("classpath"), TestClasspath.of(test));
        Files.deleteIfExists(output("xml"));
        List<String> command = command("check");
        JVM_OPTIONS.forEach(option -> command.add("--build-option=" + option));
        Collections.addAll(command, "--out=" + out, "--html=" + output("html"));
        addResource(command, "profile", false);
        addResource(command, "baseline", Boolean.getBoolean(PROPERTY + "write-baseline"));
        command.addAll(options);
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            String value = System.getProperty(name);
            if (name.startsWith(PROPERTY) && !name.equals(Program.PROPERTY) && !value.equals("false")) {
                command.add("--" + name.substring(PROPERTY.length()) + (value.isEmpty() || value.equals("true") ? "" : "=" + value));
            }
        }
        command.add("--junit=" + output("xml"));

        List<String> jars = new ArrayList<>();
        for (int i = 0; i < command.size(); i++) {
            if (command.get(i).matches("(?s)--(parent-)?jars(=.*)?")) {
                jars.addAll(command.subList(i, command.get(i).contains("=") ? i + 1 : i + 2));
            }
        }

        Program program = new Program(command, out);
        int status = program.await();
        List<Result> results = Files.exists(output("xml")) ? Result.read(output("xml")) : Collections.emptyList();
        if (results.isEmpty() || status != 0 && results.stream().noneMatch(Result::isRed)) {
            throw new IOException("loadercheck could not check " + test.getName() + ": " + program.complaints());
        }
        System.err.println("loadercheck's report: " + output("html").toAbsolutePath());
        // With a source of its own, a test goes by its name in Surefire's reports, and not by a number.
        return results.stream().map(result -> DynamicTest.dynamicTest(result.rule, URI.create("loadercheck:" + result.rule), () -> {
            if (result.scenario != null && JVM_OPTIONS.stream().anyMatch(option -> option.contains("jdwp"))) {
                replayHere(result.scenario, jars);
            }
            result.report();
        }));
    }

    /** Runs a scenario in this JVM, where the debugger's breakpoints are. */
    private void replayHere(String scenario, List<String> jars) throws IOException, InterruptedException, ReflectiveOperationException {
        List<String> command = command("replay");
        command.addAll(jars);
        Collections.addAll(command, "--once", "--attach", "--", scenario);
        Program program = new Program(command, out);
        try {
            String invitation = program.output.readLine();
            if (invitation == null) {
                program.await();
                throw new IOException("loadercheck could not replay " + scenario + ": " + program.complaints());
            }
            String[] words = invitation.split(" ", 4);
            try (URLClassLoader driver = new URLClassLoader(new URL[] {new File(words[3]).toURI().toURL()})) {
                driver.loadClass("loadercheck.Driver").getMethod("attach", String.class, String.class, Class.class)
                        .invoke(null, words[1], words[2], test);
                program.await();
            }
        } finally {
            program.stop();
        }
    }

    private List<String> command(String name) {
        // Up to Java 8, this is the JRE within the JDK.
        Path home = Paths.get(System.getProperty("java.home"));
        return new ArrayList<>(Arrays.asList(name, "--in-junit", "--java-loader=" + test.getName(),
                "--classpath=@" + output("classpath"), "--java=" + (home.endsWith("jre") ? home.getParent() : home)));
    }

    private Path output(String extension) {
        return out.resolve(test.getName() + "." + extension);
    }

    private void addResource(List<String> command, String kind, boolean isWritten) throws IOException {
        String name = test.getName().replace('.', '/') + "." + kind + ".toml";
        Path source = Paths.get("src/test/resources", name);
        URL built = test.getResource("/" + name);
        if (isWritten) {
            Files.createDirectories(source.getParent());
        }
        if (isWritten || Files.exists(source)) {
            command.add("--" + kind + "=" + source);
        } else if (built != null && !Files.isDirectory(Paths.get("src/test"))) {
            // The build is laid out otherwise. In the usual layout, this would be the stale copy of a deleted file.
            command.add("--" + kind + "=" + TestClasspath.file(built));
        }
    }
}
