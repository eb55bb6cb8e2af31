package app.coffer.format.tree;

import app.coffer.os.sync.ClientFiles;
import app.coffer.os.sync.Placeholder;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/**
 * The forms of placeholder that a lookup has to try. Each costs a call for every name that is missing, and on a share a
 * round trip, so most are tried only in a vault where a listing or the {@link Survey} has seen one.
 */
final class PlaceholderForms {
    private static final Set<Placeholder> OF_FILES = EnumSet.complementOf(EnumSet.of(Placeholder.ODRIVE_FOLDER));

    private final Set<Placeholder> seen = new CopyOnWriteArraySet<>(Set.of(Placeholder.ICLOUD));
    private volatile boolean surveyed;

    void note(String stored) {
        var form = ClientFiles.isUsual(stored) ? null : Placeholder.formOf(stored);
        if (form != null && OF_FILES.contains(form)) {
            seen.add(form);
        }
    }

    /** Every stored name has been noted. */
    void surveyed() {
        surveyed = true;
    }

    Set<Placeholder> toTry() {
        return surveyed ? seen : OF_FILES;
    }
}
