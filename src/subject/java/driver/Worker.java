package loadercheck;

import java.io.Flushable;
import java.nio.charset.StandardCharsets;

/** A thread of the driver's. The initialisers of generated classes report to it by flushing it. */
abstract class Worker extends Thread implements Flushable {
    private static final int OUT_OF_MEMORY = 3;
    /** The exit status for a fault of the driver itself. A loader could exit with it too, so the suite is also told. */
    private static final int BROKEN = 70;
    /** Sees the application path, so that a loader which falls back on it is found out. */
    static final ClassLoader USUAL_CONTEXT = new ClassLoader(ClassLoader.getSystemClassLoader()) { };
    /** The context loader that every worker should have. */
    static volatile ClassLoader context = USUAL_CONTEXT;

    private static final byte[] NO_MEMORY = "Terminating due to java.lang.OutOfMemoryError\n".getBytes(StandardCharsets.US_ASCII);

    static {
        // Halting takes a class that could not be loaded once the heap is full.
        Runtime.getRuntime().removeShutdownHook(new Thread());
    }

    boolean initialised;
    boolean contextChanged;

    Worker(String name) {
        super(name);
        setDaemon(true);
        setContextClassLoader(context);
    }

    /** One that notes whether the task has left it another context loader. */
    static Worker of(Runnable task) {
        return new Worker("") {
            @Override
            void work() {
                task.run();
                contextChanged = restoreContext();
            }
        };
    }

    abstract void work() throws Exception;

    @Override
    public final void run() {
        try {
            work();
        } catch (Throwable e) {
            // The system's refusal of a thread comes as the same error, and is not the subject's doing.
            if (e instanceof OutOfMemoryError && !String.valueOf(e.getMessage()).contains("native thread")) {
                outOfMemory();
            }
            try {
                e.printStackTrace();
                Driver.reportBreakdown(e);
            } finally {
                Runtime.getRuntime().halt(BROKEN);
            }
        }
    }

    /** The subject has used up the memory, so no later answer could be trusted. The suite sees a crash. */
    static void outOfMemory() {
        try {
            System.err.write(NO_MEMORY, 0, NO_MEMORY.length);
        } finally {
            Runtime.getRuntime().halt(OUT_OF_MEMORY);
        }
    }

    @Override
    public final void flush() {
        initialised = true;
    }

    /** Puts the context loader back, and tells whether that was needed. */
    final boolean restoreContext() {
        boolean changed = getContextClassLoader() != context;
        if (changed) {
            setContextClassLoader(context);
        }
        return changed;
    }
}
