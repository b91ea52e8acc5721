package demo;

import java.net.URL;

class SoundTest implements loadercheck.junit.LoaderConformance {
    @Override
    public ClassLoader create(URL[] path, ClassLoader parent) {
        return new PluginLoader(path, parent, false);
    }
}
