package app.coffer.platform;

import java.io.IOException;
import java.nio.file.Path;

/** Paths without links, so that two spellings of one place compare equal. */
public final class RealPaths {
    private RealPaths() {}

    /** Resolves as much of the path as exists and answers. */
    public static Path of(Path path) {
        try {
            return path.toAbsolutePath().toRealPath();
        } catch (IOException _) {
            return ofParent(path);
        }
    }

    /** Resolves all but the last step, which is not touched: it may be a link, or a mount that hangs. */
    public static Path ofParent(Path path) {
        var absolute = path.toAbsolutePath();
        var parent = absolute.getParent();
        var name = absolute.getFileName();
        return parent == null || name == null
                ? absolute
                : of(parent).resolve(name).normalize();
    }
}
