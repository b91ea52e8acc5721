package loadercheck.junit;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** Where a running test's classes come from, however its build tool or IDE has arranged that. */
final class TestClasspath {
    private TestClasspath() {}

    static Set<String> of(Class<?> test) throws MalformedURLException {
        Set<String> entries = new LinkedHashSet<>();
        // A test that is patched into a module is on no path.
        entries.add(file(test.getProtectionDomain().getCodeSource().getLocation()));
        for (ClassLoader loader = test.getClassLoader(); loader != ClassLoader.getSystemClassLoader() && loader != null; loader = loader.getParent()) {
            for (URL entry : loader instanceof URLClassLoader ? ((URLClassLoader) loader).getURLs() : new URL[0]) {
                entries.add(file(entry));
            }
        }
        for (String path : new String[] {"jdk.module.path", "java.class.path"}) {
            Collections.addAll(entries, System.getProperty(path, "").split(File.pathSeparator));
        }
        entries.remove("");
        return entries;
    }

    static String file(URL url) throws MalformedURLException {
        try {
            return new File(url.toURI()).getPath();
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new MalformedURLException(url + " is not a file: " + e.getMessage());
        }
    }
}
