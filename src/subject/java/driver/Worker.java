package loadercheck;

import java.io.Flushable;

/** A thread of the driver's. The initialisers of generated classes report to it by flushing it. */
abstract class Worker extends Thread implements Flushable {
    /** The exit status for a fault of the driver itself. */
    private static final int BROKEN = 70;
    /** Sees the application path, so that a loader which falls back on it is found out. */
    static final ClassLoader CONTEXT = new ClassLoader(ClassLoader.getSystemClassLoader()) { };

    boolean initialised;

    Worker(String name) {
        super(name);
        setDaemon(true);
        setContextClassLoader(CONTEXT);
    }

    abstract void work() throws Exception;

    @Override
    public final void run() {
        try {
            work();
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(BROKEN);
        }
    }

    @Override
    public final void flush() {
        initialised = true;
    }

    /** Puts the context loader back, and tells whether that was needed. */
    final boolean restoreContext() {
        boolean changed = getContextClassLoader() != CONTEXT;
        if (changed) {
            setContextClassLoader(CONTEXT);
        }
        return changed;
    }
}
