package demo;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;

/** The careless one takes for granted that a resource exists. */
public class PluginLoader extends URLClassLoader {
    private final boolean careless;

    public PluginLoader(URL[] path, ClassLoader parent, boolean careless) {
        super(path, parent);
        this.careless = careless;
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        URL url = getResource(name);
        try {
            return url == null && careless ? url.openStream() : super.getResourceAsStream(name);
        } catch (IOException e) {
            return null;
        }
    }
}
