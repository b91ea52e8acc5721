package loadercheck;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.zip.CRC32;

/** Looks resources up, reads them, and lists the files that stay open. */
final class Resources {
    private static final File DESCRIPTORS = new File("/proc/self/fd");
    /** Ends an enumeration that does not end by itself. */
    private static final int MAX_COPIES = 5000;

    private static final ClassValue<Boolean> OVERRIDES_STREAM = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Internals.declared(type, ClassLoader.class, "getResourceAsStream", String.class) != null;
        }
    };

    private final List<URL> given = new ArrayList<>();
    private boolean ownsCache;
    private boolean interrupt;
    private boolean interruptLost;

    /** A loader that is alone has only its own files to serve. */
    void lookUp(ClassLoader loader, boolean alone, String name, boolean interrupted, Json.Out out) {
        // Where its own code opens a stream on its own files, it must close them.
        ownsCache = alone && OVERRIDES_STREAM.get(loader.getClass());
        interrupt = interrupted;
        interruptLost = false;
        Json.Out lookup = new Json.Out();
        for (String method : new String[] {"url", "stream", "list"}) {
            List<Json.Out> contents = new ArrayList<>(2);
            try {
                for (Object found : find(loader, name, method)) {
                    contents.add(content(found));
                }
            } catch (Throwable e) {
                contents.add(new Json.Out().key("threw").object(Classes.thrown(e)));
            }
            lookup.key(method).list(contents);
        }
        out.key("lookup").object(lookup).flag("interrupt-lost", interruptLost);
    }

    private List<Object> find(ClassLoader loader, String name, String method) throws IOException {
        List<Object> found = new ArrayList<>(2);
        if (interrupt) {
            Thread.currentThread().interrupt();
        }
        try {
            if (method.equals("list")) {
                Enumeration<URL> all = loader.getResources(name);
                if (all == null) {
                    throw new NullPointerException("getResources returned null");
                }
                while (all.hasMoreElements() && found.size() < MAX_COPIES) {
                    found.add(all.nextElement());
                }
            } else {
                found.add(method.equals("url") ? loader.getResource(name) : loader.getResourceAsStream(name));
                found.remove(null);
            }
        } finally {
            interruptLost |= !Thread.interrupted() && interrupt;
        }
        return found;
    }

    private Json.Out content(Object found) {
        try (InputStream in = found instanceof InputStream ? (InputStream) found : open((URL) found)) {
            byte[] bytes = readAll(in);
            CRC32 crc = new CRC32();
            crc.update(bytes, 0, bytes.length);
            return new Json.Out().key("bytes").raw("[").number(bytes.length).raw(",").number(crc.getValue()).raw("]");
        } catch (Throwable e) {
            return new Json.Out().key("unreadable").object(Classes.thrown(e));
        }
    }

    /** With caches on, the JDK would keep the jar open, and serve it after it was replaced. */
    private InputStream open(URL url) throws IOException {
        if (!ownsCache) {
            given.add(url);
        }
        URLConnection connection = url.openConnection();
        connection.setUseCaches(false);
        return connection.getInputStream();
    }

    static byte[] readAll(InputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
        byte[] buffer = new byte[1024];
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
            bytes.write(buffer, 0, length);
        }
        return bytes.toByteArray();
    }

    /** The open files under root, or null if the system does not say. */
    List<String> stillOpen(String root) {
        closeJdkCache();
        File[] descriptors = DESCRIPTORS.listFiles();
        if (descriptors == null) {
            return null;
        }
        List<String> open = new ArrayList<>();
        for (File descriptor : descriptors) {
            try {
                String path = Files.readSymbolicLink(descriptor.toPath()).toString();
                if (path.startsWith(root + File.separator) && !open.contains(path)) {
                    open.add(path);
                }
            } catch (IOException closedMeanwhile) {
                continue;
            }
        }
        return open;
    }

    /** ClassLoader.getResourceAsStream leaves jars in a cache of the JDK's, which is not the loader's fault. */
    private void closeJdkCache() {
        for (URL url : given) {
            try {
                URLConnection connection = url.openConnection();
                if (connection instanceof JarURLConnection) {
                    ((JarURLConnection) connection).getJarFile().close();
                }
            } catch (IOException | RuntimeException notCached) {
                continue;
            }
        }
    }

    void forget() {
        given.clear();
    }
}
