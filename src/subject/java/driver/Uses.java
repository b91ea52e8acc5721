package loadercheck;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * What programs do with a loader. Each way of using a resource gives a list of URLs, streams, numbers or exceptions.
 *
 * <p>Reproducers copy these members, so each stands alone, has no blank line and a comment of one line.
 */
@SuppressWarnings("deprecation")
final class Uses {
    /** The first copies only, since an enumeration may never end. */
    static List<URL> list(Enumeration<URL> found) {
        List<URL> all = new ArrayList<>();
        while (found.hasMoreElements() && all.size() < 5000) all.add(found.nextElement());
        return all;
    }

    /** With caches on, the JDK would keep the jar open, and serve it after it was replaced. */
    static URLConnection connect(URL url) throws IOException {
        URLConnection connection = url.openConnection();
        connection.setUseCaches(false);
        return connection;
    }

    static byte[] readAll(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
            byte[] buffer = new byte[1024];
            for (int length; (length = in.read(buffer)) >= 0; ) bytes.write(buffer, 0, length);
            return bytes.toByteArray();
        }
    }

    /** Closes the jar that the JDK has cached for this URL, which is not the loader's to close. */
    static void closeCached(URL url) {
        try {
            URLConnection connection = url.openConnection();
            if (!(connection instanceof JarURLConnection)) return;
            JarFile cached = ((JarURLConnection) connection).getJarFile(), fresh = ((JarURLConnection) connect(url)).getJarFile();
            // A jar that comes with caches off too is the loader's own.
            if (cached == fresh) return;
            fresh.close();
            cached.close();
        } catch (IOException | RuntimeException notCached) {
            return;
        }
    }

    interface UrlUse {
        Object of(URL url) throws Exception;
    }

    static List<Object> eachUrl(ClassLoader loader, String name, UrlUse use) throws IOException {
        List<Object> results = new ArrayList<>();
        for (URL url : list(loader.getResources(name))) {
            try {
                results.add(use.of(url));
            } catch (Exception e) {
                results.add(e);
            }
        }
        return results;
    }

    static List<?> byText(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> new URL(url.toString()));
    }

    static List<?> byUri(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> url.toURI().toURL());
    }

    /** As classpath scanners do. A URL of another kind is read as it is. */
    static List<?> byFile(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> {
            if (url.getProtocol().equals("file")) return new FileInputStream(new File(url.toURI()));
            if (!url.toString().startsWith("jar:file:") || url.getRef() != null) return url;
            String[] parts = url.getFile().split("!/", 2);
            try (JarFile jar = new JarFile(new File(new URI(parts[0])))) {
                String entry = new URI("./" + parts[1]).getPath().substring(2);
                return new ByteArrayInputStream(readAll(jar.getInputStream(jar.getEntry(entry))));
            }
        });
    }

    static List<?> byRelative(ClassLoader loader, String name) throws Exception {
        URL url = loader.getResource(name);
        return url == null ? Collections.emptyList() : Collections.singletonList(new URL(url, "s.txt"));
    }

    static List<?> byJarConnection(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> {
            URLConnection connection = connect(url);
            if (!(connection instanceof JarURLConnection)) return url;
            JarURLConnection inJar = (JarURLConnection) connection;
            JarFile again = ((JarURLConnection) connect(url)).getJarFile();
            if (again == inJar.getJarFile()) throw new IOException("with caches off, it shares a JarFile, which callers then close");
            again.close();
            try (JarFile jar = inJar.getJarFile()) {
                if (!inJar.getJarEntry().getName().endsWith(name) || !inJar.getEntryName().endsWith(name)) {
                    throw new IOException("the connection calls its entry " + inJar.getEntryName());
                }
                return new ByteArrayInputStream(readAll(jar.getInputStream(inJar.getJarEntry())));
            }
        });
    }

    static List<?> byLength(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> {
            URLConnection connection = connect(url);
            long length = connection.getContentLengthLong();
            connection.getInputStream().close();
            return length;
        });
    }

    static List<?> byDate(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> {
            URLConnection connection = connect(url);
            if (connection instanceof JarURLConnection && connection.getLastModified() == 0) {
                connection.getInputStream().close();
                throw new IOException("getLastModified gives 0");
            }
            return connection.getInputStream();
        });
    }

    static List<?> byAvailable(ClassLoader loader, String name) throws Exception {
        try (InputStream in = loader.getResourceAsStream(name)) {
            return in == null ? Collections.emptyList() : Collections.singletonList((long) in.available());
        }
    }

    /** The first bytes of one stream, and the rest of another that skips them, read in every way that there is. */
    static InputStream inPieces(InputStream first, InputStream second) throws IOException {
        try (InputStream head = first; InputStream rest = second) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int next; bytes.size() < 3 && (next = head.read()) >= 0; ) {
                bytes.write(next);
                if (rest.skip(1) == 0) rest.read();
            }
            byte[] buffer = new byte[600];
            for (int next, size = 1; (next = rest.read()) >= 0; size = size * 3 % 509) {
                bytes.write(next);
                bytes.write(buffer, 7, Math.max(0, rest.read(buffer, 7, size)));
            }
            if (rest.read() != -1 || rest.read(buffer) != -1) throw new IOException("its end is not -1");
            return new ByteArrayInputStream(bytes.toByteArray());
        }
    }

    static List<?> byPieces(ClassLoader loader, String name) throws Exception {
        InputStream first = loader.getResourceAsStream(name);
        if (first == null) return Collections.emptyList();
        return Collections.singletonList(inPieces(first, loader.getResourceAsStream(name)));
    }

    static List<?> byUrlPieces(ClassLoader loader, String name) throws Exception {
        return eachUrl(loader, name, url -> inPieces(connect(url).getInputStream(), connect(url).getInputStream()));
    }

    static List<?> byNextOnly(ClassLoader loader, String name) throws Exception {
        List<URL> all = new ArrayList<>();
        try {
            Enumeration<URL> found = loader.getResources(name);
            while (all.size() < 100 && all.stream().allMatch(url -> url != null)) all.add(found.nextElement());
        } catch (NoSuchElementException end) {
            return all;
        }
        return all;
    }

    static List<?> byAskTwice(ClassLoader loader, String name) throws Exception {
        List<URL> all = new ArrayList<>();
        Enumeration<URL> found = loader.getResources(name);
        while (found.hasMoreElements() && found.hasMoreElements() && all.size() < 100) all.add(found.nextElement());
        return all;
    }

    /** loader.resources(name), in Java 8 source. */
    static List<?> byResources(ClassLoader loader, String name) throws Exception {
        List<Object> all = new ArrayList<>();
        Stream<?> urls = (Stream<?>) ClassLoader.class.getMethod("resources", String.class).invoke(loader, name);
        urls.limit(100).forEach(url -> all.add(url));
        return all;
    }

    /** The name of each provider that ServiceLoader asks for, which is all that its file holds. */
    static List<?> byServices(ClassLoader loader, String name) throws Exception {
        List<Object> providers = new ArrayList<>();
        ClassLoader recorder = new ClassLoader(null) {
            @Override public Enumeration<URL> getResources(String file) throws IOException {
                return loader.getResources(file);
            }
            @Override public Class<?> loadClass(String provider) throws ClassNotFoundException {
                providers.add(new ByteArrayInputStream(provider.getBytes()));
                throw new ClassNotFoundException(provider);
            }
        };
        Iterator<Flushable> services = ServiceLoader.load(Flushable.class, recorder).iterator();
        for (int asked = -1; asked < providers.size() && asked < 100; ) {
            asked = providers.size();
            try {
                if (services.hasNext()) services.next();
            } catch (ServiceConfigurationError e) {
                if (asked == providers.size()) throw e;
            }
        }
        for (URL url : list(loader.getResources(name))) closeCached(url);
        return providers;
    }

    /** loader.getUnnamedModule().getResourceAsStream(name), in Java 8 source. */
    static List<?> byModule(ClassLoader loader, String name) throws Exception {
        Object unnamed = ClassLoader.class.getMethod("getUnnamedModule").invoke(loader);
        Object in = unnamed.getClass().getMethod("getResourceAsStream", String.class).invoke(unnamed, name);
        if (in == null) return Collections.emptyList();
        byte[] bytes = readAll((InputStream) in);
        for (URL url : list(loader.getResources(name))) closeCached(url);
        return Collections.singletonList(new ByteArrayInputStream(bytes));
    }

    interface Adding {
        void add(String folder) throws Exception;
    }

    /** The adding thread naps, so that it breaks in at all points of a request even on a busy core. */
    static Class<?> loadWhileGrowing(ClassLoader loader, String name, Adding path) throws ClassNotFoundException {
        CompletableFuture<Void> added = CompletableFuture.runAsync(() -> {
            try {
                for (int i = 0; i < 16; i++, LockSupport.parkNanos(20_000)) path.add("absent" + i + "/");
            } catch (Exception e) {
                throw new CompletionException(e);
            }
        }, task -> new Thread(task).start());
        while (true) {
            try {
                Class<?> found = loader.loadClass(name);
                added.join();
                return found;
            } catch (ClassNotFoundException miss) {
                if (added.isDone() && added.join() == null) throw miss;
            } catch (RuntimeException | Error failure) {
                added.exceptionally(ignored -> null).join();
                throw failure;
            }
        }
    }

    /** A stream and a list, each read a little way. */
    static final class Held {
        final ByteArrayOutputStream start = new ByteArrayOutputStream();
        final List<URL> urls = new ArrayList<>();
        final Enumeration<URL> moreUrls;
        final InputStream stream;
        Held(ClassLoader loader, String name) throws IOException {
            stream = isFromJdkCache(loader, name) ? null : loader.getResourceAsStream(name);
            int first = stream == null ? -1 : stream.read();
            if (first >= 0) start.write(first);
            moreUrls = loader.getResources(name);
            if (moreUrls.hasMoreElements()) urls.add(moreUrls.nextElement());
        }
        List<?> resumeStream() throws IOException {
            if (stream == null) return null;
            start.write(readAll(stream));
            return Collections.singletonList(new ByteArrayInputStream(start.toByteArray()));
        }
        List<?> resumeList() {
            urls.addAll(list(moreUrls));
            return urls;
        }
    }

    /** Whoever closes a jar of the JDK's cache breaks every stream on it, and no loader is to blame for that. */
    static boolean isFromJdkCache(ClassLoader loader, String name) {
        try (InputStream in = loader.getResourceAsStream(name)) {
            if (in == null) return false;
            closeCached(loader.getResource(name));
            return in.read() < 0;
        } catch (IOException | RuntimeException closed) {
            return true;
        }
    }
}
