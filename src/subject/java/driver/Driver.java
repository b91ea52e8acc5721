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
import java.util.List;

/** Reads scenarios from the suite's socket and answers each step. It reports and never judges. */
public final class Driver {
    private static final int FLUSH_MILLIS = 20;

    private static volatile Driver running;

    private final OutputStream out;

    private Driver(OutputStream out) {
        this.out = out;
    }

    /** Takes the suite's port, the subject's class, and, if it is to be described, entries to try it on. */
    public static void main(String[] args) throws IOException {
        endWithInput();
        Socket socket = new Socket(Proxy.NO_PROXY);
        socket.connect(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), Integer.parseInt(args[0])));
        socket.setTcpNoDelay(true);
        Driver driver = new Driver(new BufferedOutputStream(socket.getOutputStream(), 1 << 16));
        driver.out.write(System.getenv("LOADERCHECK_TOKEN").getBytes(StandardCharsets.US_ASCII));
        driver.out.flush();
        running = driver;
        BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
        driver.flushNowAndThen();
        Worker worker = new Worker("loadercheck") {
            @Override
            void work() throws Exception {
                driver.serve(in, args[1], Arrays.asList(args).subList(2, args.length));
                Runtime.getRuntime().halt(0);
            }
        };
        worker.setDaemon(false);
        worker.start();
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
            void work() throws IOException {
                input.read();
                Runtime.getRuntime().halt(0);
            }
        }.start();
    }

    /** Shows the suite how far a slow or hanging scenario has come. */
    private void flushNowAndThen() {
        new Worker("loadercheck-flush") {
            @Override
            void work() throws IOException, InterruptedException {
                while (true) {
                    Thread.sleep(FLUSH_MILLIS);
                    out.flush();
                }
            }
        }.start();
    }

    private void serve(BufferedReader in, String className, List<String> samples) throws Exception {
        Subject subject;
        try {
            subject = new Subject(className, ClassLoader.getSystemClassLoader());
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
            for (Json step : request.objects("steps")) {
                send(run.step(step), flush);
                if (run.deadlocked) {
                    out.flush();
                    return;
                }
            }
            Json.Out end = run.end();
            if (coverage != null) {
                end.key("new-branches").number(coverage.newProbes());
            }
            send(end, true);
        }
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
                .key("has").list(has).key("lacks").list(lacks);
    }

    private void send(Json.Out message, boolean flush) throws IOException {
        message.send(out);
        if (flush) {
            out.flush();
        }
    }
}
