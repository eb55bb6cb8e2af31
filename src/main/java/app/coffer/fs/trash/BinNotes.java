package app.coffer.fs.trash;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.FsException;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads where a file in a file manager's bin came from: a {@code .trashinfo}, or Windows' {@code $I} file. */
final class BinNotes {
    static final int MOST_BYTES = 64 * 1024;

    private static final Pattern FREEDESKTOP = Pattern.compile("(?md)^Path *= *([^\\r\\n]+)");
    private static final Pattern DRIVE = Pattern.compile("^([A-Za-z]:|//[^/]+/[^/]+)/");
    /** The version, the size and the time. From version 2 on, the path's length follows. */
    private static final int WINDOWS_HEAD = 3 * Long.BYTES;

    private BinNotes() {}

    /** Null if it names no place on the drive. */
    static @Nullable TreePath pathIn(ByteBuffer note) {
        long version = note.remaining() > WINDOWS_HEAD + Integer.BYTES
                ? note.order(ByteOrder.LITTLE_ENDIAN).getLong(0)
                : 0;
        try {
            var text = version == 1 || version == 2
                    ? ofWindows(note.position(WINDOWS_HEAD + (version == 2 ? Integer.BYTES : 0)))
                    : ofFreedesktop(UTF_8.decode(note).toString());
            var path = TreePath.parse(text);
            return path.isRoot() || FileTree.isInTrash(path) || Bins.holds(path) ? null : path;
        } catch (FsException | IllegalArgumentException _) {
            return null;
        }
    }

    private static String ofWindows(ByteBuffer path) {
        var text = UTF_16LE.decode(path).toString().split("\0", 2)[0];
        return DRIVE.matcher(text.replace('\\', '/')).replaceFirst("");
    }

    private static String ofFreedesktop(String note) {
        var line = FREEDESKTOP.matcher(note);
        var path = line.find() ? URLDecoder.decode(line.group(1).replace("+", "%2B"), UTF_8) : "";
        // Where the drive was mounted then is not known.
        return path.startsWith("/") ? path.substring(path.lastIndexOf('/')) : path;
    }
}
