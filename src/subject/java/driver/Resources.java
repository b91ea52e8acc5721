package loadercheck;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Looks resources up, reads them, and lists the files that stay open. */
final class Resources {
    private static final File DESCRIPTORS = new File("/proc/self/fd");

    private static final ClassValue<Boolean> OVERRIDES_STREAM = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Internals.declared(type, ClassLoader.class, "getResourceAsStream", String.class) != null;
        }
    };

    private final List<URL> given = new ArrayList<>();
    /** By the step's loader and name. */
    private final Map<String, Uses.Held> held = new HashMap<>();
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
                found.addAll(Uses.list(all));
            } else {
                found.add(method.equals("url") ? loader.getResource(name) : loader.getResourceAsStream(name));
                found.remove(null);
            }
        } finally {
            interruptLost |= !Thread.interrupted() && interrupt;
        }
        return found;
    }

    /** Adds what the step's way gives, if it had anything to use. */
    void use(ClassLoader loader, Json step, Json.Out out) {
        String way = step.text("way");
        Json.Out used = new Json.Out();
        try {
            if (step.get("place") != null) {
                used.key("places").object(places(loader, step.text("name"), step.text("place")));
            } else {
                List<?> results = step.get("respelling") != null ? Uses.list(loader.getResources(step.text("respelling")))
                        : results(loader, step.text("name"), way, step.number("loader") + " " + step.text("name"));
                if (results == null) {
                    return;
                }
                if (!results.isEmpty() && results.stream().allMatch(Long.class::isInstance)) {
                    used.key("lengths").raw(results.toString());
                } else {
                    List<Json.Out> contents = new ArrayList<>(2);
                    results.forEach(each -> contents.add(content(each)));
                    used.key("contents").list(contents);
                }
            }
        } catch (Throwable e) {
            Json.Out thrown = Classes.thrown(e instanceof InvocationTargetException ? e.getCause() : e);
            used = new Json.Out().key("contents").list(Collections.singletonList(new Json.Out().key("threw").object(thrown)));
        }
        out.key("used").object(used);
    }

    private List<?> results(ClassLoader loader, String name, String way, String key) throws Exception {
        switch (way) {
            case "text": return Uses.byText(loader, name);
            case "uri": return Uses.byUri(loader, name);
            case "file": return Uses.byFile(loader, name);
            case "relative": return Uses.byRelative(loader, name);
            case "jar-connection": return Uses.byJarConnection(loader, name);
            case "length": return Uses.byLength(loader, name);
            case "date": return Uses.byDate(loader, name);
            case "available": return Uses.byAvailable(loader, name);
            case "pieces": return Uses.byPieces(loader, name);
            case "url-pieces": return Uses.byUrlPieces(loader, name);
            case "next-only": return Uses.byNextOnly(loader, name);
            case "ask-twice": return Uses.byAskTwice(loader, name);
            case "resources": return Internals.UNNAMED_MODULE == null ? null : Uses.byResources(loader, name);
            case "module": return Internals.UNNAMED_MODULE == null ? null : Uses.byModule(loader, name);
            case "services": return Uses.byServices(loader, name);
            case "resume-stream": return held.containsKey(key) ? held.get(key).resumeStream() : null;
            case "resume-list": return held.containsKey(key) ? held.get(key).resumeList() : null;
            case "hold":
                release(held.remove(key));
                held.put(key, new Uses.Held(loader, name));
                return null;
            default: throw new Internals.Failed(new IllegalArgumentException(way));
        }
    }

    private static Json.Out places(ClassLoader loader, String name, String place) throws IOException {
        URL first = loader.getResource(place);
        return new Json.Out().key("files").list(texts(Uses.list(loader.getResources(name))))
                .key("first").list(texts(first == null ? Collections.emptyList() : Collections.singletonList(first)))
                .key("all").list(texts(Uses.list(loader.getResources(place))));
    }

    private static List<String> texts(List<URL> urls) {
        List<String> texts = new ArrayList<>();
        urls.forEach(url -> texts.add(String.valueOf(url)));
        return texts;
    }

    /** Takes a URL, a stream, or what was thrown on the way to one. */
    private Json.Out content(Object found) {
        try {
            if (found instanceof Throwable) {
                throw (Throwable) found;
            }
            byte[] bytes = Uses.readAll(found instanceof InputStream ? (InputStream) found : open((URL) found));
            CRC32 crc = new CRC32();
            crc.update(bytes, 0, bytes.length);
            return new Json.Out().key("bytes").raw("[").number(bytes.length).raw(",").number(crc.getValue()).raw("]");
        } catch (Throwable e) {
            return new Json.Out().key("unreadable").object(Classes.thrown(e));
        }
    }

    private InputStream open(URL url) throws IOException {
        if (!ownsCache) {
            given.add(url);
        }
        return Uses.connect(url).getInputStream();
    }

    /** Closes the streams that steps have left open. */
    void releaseHeld() {
        held.values().forEach(Resources::release);
        held.clear();
    }

    private static void release(Uses.Held open) {
        try {
            if (open != null && open.stream != null) {
                open.stream.close();
            }
        } catch (IOException | RuntimeException closedWithItsLoader) {
            return;
        }
    }

    /** The open files under root, or null if the system does not say. */
    List<String> stillOpen(String root) {
        // ClassLoader.getResourceAsStream leaves jars in a cache of the JDK's, which is not the loader's fault.
        given.forEach(Uses::closeCached);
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

    void forget() {
        releaseHeld();
        given.clear();
    }
}
