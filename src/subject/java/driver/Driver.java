package loadercheck;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Reads scenarios from the suite's socket and answers each step. It reports and never judges. */
public final class Driver {
    private static final int FLUSH_MILLIS = 20;

    /** A step that has lasted this many flushes is reported, and again after each further FLUSHES_BETWEEN_REPORTS. */
    private static final int FLUSHES_TO_SILENCE = 10;
    private static final int FLUSHES_BETWEEN_REPORTS = 50;
    /** How long the shutdown hooks may take. */
    private static final int EXIT_MILLIS = 10_000;

    private static volatile Driver running;

    private final OutputStream out;
    private final BufferedReader in;
    /** The steps begun so far, and the position of the current one in its scenario; -1 between scenarios. */
    private volatile long steps;
    private volatile int position = -1;

    private Driver(Socket socket, String port, String token) throws IOException {
        socket.connect(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), Integer.parseInt(port)));
        socket.setTcpNoDelay(true);
        out = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
        out.write(token.getBytes(StandardCharsets.US_ASCII));
        out.flush();
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
    }

    /** Takes the suite's port, the subject's class, and, if it is to be described, entries to try it on. */
    public static void main(String[] args) throws IOException {
        endWithInput();
        Evidence.copyStandardStreams();
        Driver driver = new Driver(new Socket(Proxy.NO_PROXY), args[0], System.getenv("LOADERCHECK_TOKEN"));
        running = driver;
        driver.flushNowAndThen();
        Worker worker = new Worker("loadercheck") {
            @Override
            void work() throws Exception {
                driver.serve(args[1], ClassLoader.getSystemClassLoader(), Arrays.asList(args).subList(2, args.length));
                System.exit(0);
            }
        };
        worker.setDaemon(false);
        worker.start();
    }

    /** Serves the suite from a JVM that is not the suite's own, such as that of a test which is being debugged. */
    public static void attach(String port, String token, Class<?> subject) throws IOException, InterruptedException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            Driver driver = new Driver(socket, port, token);
            Worker worker = new Worker("loadercheck") {
                @Override
                void work() throws Exception {
                    driver.serve(subject.getName(), subject.getClassLoader(), Collections.<String>emptyList());
                }
            };
            worker.start();
            worker.join();
        }
    }

    /** Tells the suite that the driver's own code has failed. */
    static void reportBreakdown(Throwable cause) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        try {
            if (running != null) {
                running.send(new Json.Out().key("error").text(trace.toString().replace("\t", "  ").trim()), true);
            }
        } catch (IOException suiteIsGone) {
            return;
        }
    }

    /** The suite holds the other end of standard input, so this JVM ends with it. */
    private static void endWithInput() {
        InputStream input = System.in;
        System.setIn(new ByteArrayInputStream(new byte[0]));
        new Worker("loadercheck-input") {
            @Override
            void work() throws IOException, InterruptedException {
                input.read();
                // Agents such as JaCoCo's write their results in a shutdown hook.
                Worker.of(() -> System.exit(0)).start();
                Thread.sleep(EXIT_MILLIS);
                Runtime.getRuntime().halt(0);
            }
        }.start();
    }

    /** Shows the suite how far a slow or hanging scenario has come. */
    private void flushNowAndThen() {
        new Worker("loadercheck-flush") {
            @Override
            void work() throws IOException, InterruptedException {
                long seen = steps;
                for (int quiet = 0; true; quiet++) {
                    Thread.sleep(FLUSH_MILLIS);
                    if (seen != steps || position < 0) {
                        seen = steps;
                        quiet = 0;
                    } else if (quiet % FLUSHES_BETWEEN_REPORTS == FLUSHES_TO_SILENCE) {
                        send(Evidence.ofSilence(Math.max(0, position)), false);
                    }
                    out.flush();
                }
            }
        }.start();
    }

    private void serve(String className, ClassLoader from, List<String> samples) throws Exception {
        Subject subject;
        try {
            subject = new Subject(className, from);
        } catch (Subject.Unusable e) {
            send(new Json.Out().key("protocol").number(1).key("error").text(e.getMessage()), true);
            return;
        }
        send(greeting(subject, samples), true);
        Coverage coverage = Coverage.FOLDER != null ? new Coverage() : null;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Json request = Json.parse(line);
            Run run = new Run(request, subject.inMode(request.text("mode")));
            boolean flush = request.flag("flush");
            Evidence.beginScenario(request.text("mode").equals("detailed"));
            position = 0;
            for (Json step : request.objects("steps")) {
                answer(run.step(step), flush);
                if (run.deadlocked) {
                    out.flush();
                    return;
                }
            }
            Json.Out end = run.end();
            if (coverage != null) {
                end.key("new-branches").number(coverage.newProbes());
            }
            answer(end, true);
            position = -1;
        }
    }

    private void answer(Json.Out answer, boolean flush) throws IOException {
        Json.Out evidence = Evidence.ofStep(position);
        if (evidence != null) {
            send(evidence, false);
        }
        send(answer, flush);
        position++;
        steps++;
    }

    private static Json.Out greeting(Subject subject, List<String> samples) throws IOException {
        String version = System.getProperty("java.specification.version");
        List<String> has = new ArrayList<>();
        List<String> lacks = new ArrayList<>();
        if (!samples.isEmpty()) {
            subject.describe(samples, has, lacks);
            (Locks.available() ? has : lacks).add("lock-owners");
            boolean unicode = "UTF-8".equals(System.getProperty("sun.jnu.encoding")) || java.io.File.separatorChar == '\\';
            (unicode ? has : lacks).add("unicode-files");
        }
        return new Json.Out().key("protocol").number(1).key("release").number(Integer.parseInt(version.replace("1.8", "8")))
                .key("has").list(has).key("lacks").list(lacks).key("construction").object(subject.construction());
    }

    private void send(Json.Out message, boolean flush) throws IOException {
        message.send(out);
        if (flush) {
            out.flush();
        }
    }
}
