package app.coffer.fs.trash;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a kept file is called: its ID, why it was kept, and the path that it had. So it comes back even if a crash or a
 * sync has left it without its line in the log.
 */
record KeptName(Instant time, boolean replaced, TreePath path) {
    private static final int ID_LENGTH = 11;
    private static final int HEAD_LENGTH = ID_LENGTH + 2;
    /** The format stores a longer name in a slower way. */
    private static final int MOST_BYTES = 146;

    private static final int MOST_CUT_CHARACTERS = 32;
    private static final char SLASH = '^';
    private static final Pattern FORM = Pattern.compile("(?s)([0-9a-z]{" + ID_LENGTH + "})([dr]) (.+)");

    /** The microseconds since 1970, in base 36. */
    static String idOf(Instant time) {
        var digits = Long.toString(Math.max(0, LogEntry.microsOf(time)), Character.MAX_RADIX);
        return "0".repeat(Math.max(0, ID_LENGTH - digits.length())) + digits;
    }

    static Instant timeOf(String id) {
        return LogEntry.timeOf(Long.parseLong(id, Character.MAX_RADIX));
    }

    static @Nullable KeptName parse(Name name) {
        var parts = FORM.matcher(name.text());
        if (!parts.matches()) {
            return null;
        }
        try {
            var path = TreePath.parse(parts.group(3).replace(SLASH, '/'));
            return path.isRoot() || FileTree.isInTrash(path)
                    ? null
                    : new KeptName(timeOf(parts.group(1)), parts.group(2).equals("r"), path);
        } catch (FsException _) {
            return null;
        }
    }

    /** With the end of the file's own name in place of a path that does not fit. */
    Name name() throws FsException {
        var head = idOf(time) + (replaced ? "r " : "d ");
        var whole = path.toString().substring(1);
        if (fits(whole)) {
            return Name.of(head + whole.replace('/', SLASH));
        }
        var own = path.name().text().replace(SLASH, '_');
        int surplus = Math.max(0, own.codePointCount(0, own.length()) - MOST_CUT_CHARACTERS);
        return Name.of(head + "…" + own.substring(own.offsetByCodePoints(0, surplus)));
    }

    /** Whether a name is one that has no whole path. */
    static boolean isCut(Name name) {
        return name.text().charAt(HEAD_LENGTH) == '…';
    }

    private static boolean fits(String path) {
        return path.indexOf(SLASH) < 0 && HEAD_LENGTH + path.getBytes(UTF_8).length <= MOST_BYTES;
    }
}
