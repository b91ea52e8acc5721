package loadercheck;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** Times one workload after another for `loadercheck bench`, and checks what each round loaded. */
public final class Timing {
    /** It sees the JDK and nothing of the subject's classpath. */
    private static final ClassLoader PLATFORM = ClassLoader.getSystemClassLoader().getParent();

    private final Subject subject;
    private final Json workload;
    private final String task;
    private final URL[] path;
    private final String[] names;
    /** For hits and misses: the loaders that last, with the one that is asked first. */
    private final List<ClassLoader> chain = new ArrayList<>();
    /** For each name, the class that the last cold load gave or what it threw. */
    private final Object[] loads;
    private final Set<Class<?>> seen = Collections.newSetFromMap(new WeakHashMap<>());

    /** A load went wrong, so its time means nothing. */
    private static final class Wrong extends Exception {
        private static final long serialVersionUID = 1;

        Wrong(String message) {
            super(message);
        }
    }

    private Timing(Subject subject, Json workload) throws Throwable {
        this.subject = subject;
        this.workload = workload;
        task = workload.text("task");
        names = workload.<String>list("names").toArray(new String[0]);
        loads = new Object[names.length];
        List<String> urls = workload.list("urls");
        path = new URL[urls.size()];
        for (int i = 0; i < path.length; i++) {
            path[i] = URI.create(urls.get(i)).toURL();
        }
        if (task.equals("miss")) {
            chain.add(subject.create(path, PLATFORM));
        } else if (task.equals("hit")) {
            chain.add(loadAnew(1));
            verify();
            while (chain.size() < workload.number("depth")) {
                chain.add(0, subject.create(new URL[0], chain.get(0)));
            }
        }
    }

    /** Takes the subject's class, and the text that starts each reply. */
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        try {
            Subject subject = new Subject(args[0], ClassLoader.getSystemClassLoader());
            out.println(args[1] + new Json.Out());
            serve(subject, in, out, args[1]);
        } catch (Subject.Unusable e) {
            out.println(args[1] + new Json.Out().key("unusable").text(e.getMessage()));
        }
        Runtime.getRuntime().halt(0);
    }

    private static void serve(Subject subject, BufferedReader in, PrintStream out, String prefix) throws IOException {
        Timing timing = null;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Json request = Json.parse(line);
            Json.Out reply = new Json.Out();
            try {
                if (request.text("do").equals("describe")) {
                    if (timing != null) {
                        timing.chain.forEach(subject::close);
                    }
                    timing = new Timing(subject, request);
                } else if (request.text("do").equals("time")) {
                    long nanos = timing.time(request.number("rounds"));
                    reply.key("nanos").number(nanos);
                } else {
                    List<String> refused = timing.refused();
                    reply.key("refused").list(refused);
                }
            } catch (Throwable e) {
                reply.key("wrong").text(e instanceof Wrong ? e.getMessage() : "the loader threw " + e);
            }
            out.println(prefix + reply);
        }
    }

    private long time(int rounds) throws Throwable {
        long nanos = 0;
        for (int round = 0; round < rounds; round++) {
            nanos += task.equals("hit") ? hits() : task.equals("miss") ? misses() : defineAll();
        }
        return nanos;
    }

    private long hits() throws ClassNotFoundException, Wrong {
        ClassLoader loader = chain.get(0);
        long start = System.nanoTime();
        for (int i = 0; i < names.length; i++) {
            if (loader.loadClass(names[i]) != loads[i]) {
                throw new Wrong("loading " + names[i] + " did not give the same class again");
            }
        }
        return System.nanoTime() - start;
    }

    private long misses() throws Wrong {
        ClassLoader loader = chain.get(0);
        long start = System.nanoTime();
        for (String name : names) {
            try {
                loader.loadClass(name);
            } catch (ClassNotFoundException expected) {
                continue;
            }
            throw new Wrong("loading " + name + " did not throw ClassNotFoundException");
        }
        return System.nanoTime() - start;
    }

    private long defineAll() throws Throwable {
        boolean churn = task.equals("churn");
        long start = System.nanoTime();
        ClassLoader loader = loadAnew(churn ? 1 : workload.number("threads"));
        long loading = System.nanoTime() - start;
        verify();
        start = System.nanoTime();
        subject.close(loader);
        return churn ? loading + System.nanoTime() - start : loading;
    }

    private ClassLoader loadAnew(int threads) throws Throwable {
        ClassLoader loader = subject.create(path, PLATFORM);
        List<Thread> others = new ArrayList<>();
        for (int i = 1; i < threads; i++) {
            int thread = i;
            others.add(new Thread(() -> loadShare(loader, thread, threads)));
        }
        others.forEach(Thread::start);
        loadShare(loader, 0, threads);
        for (Thread other : others) {
            other.join();
        }
        return loader;
    }

    private void loadShare(ClassLoader loader, int thread, int threads) {
        int batch = workload.number("batch");
        for (int i = 0; i < names.length; i++) {
            if (i / batch % threads == thread) {
                try {
                    loads[i] = loader.loadClass(names[i]);
                } catch (Throwable e) {
                    loads[i] = e;
                }
            }
        }
    }

    /** Null if the class is right. A facade may define it in an inner loader, but it must be new. */
    private String fault(int i) {
        if (!(loads[i] instanceof Class)) {
            return "loading " + names[i] + (loads[i] == null ? " gave null" : " threw " + loads[i]);
        }
        Class<?> loaded = (Class<?>) loads[i];
        ClassLoader definer = loaded.getClassLoader();
        boolean isRight = loaded.getName().equals(names[i]) && definer != null && definer != PLATFORM && seen.add(loaded);
        return isRight ? null : names[i] + " is not the new loader's own class of that name";
    }

    private void verify() throws Wrong {
        for (int i = 0; i < names.length; i++) {
            String fault = fault(i);
            if (fault != null) {
                throw new Wrong(fault);
            }
        }
    }

    private List<String> refused() throws Throwable {
        subject.close(loadAnew(1));
        List<String> refused = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            if (fault(i) != null) {
                refused.add(names[i]);
            }
        }
        return refused;
    }
}
