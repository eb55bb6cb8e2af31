package app.coffer.format.tree;

import app.coffer.format.DirectoryId;
import app.coffer.format.ledger.Deed;
import app.coffer.format.ledger.Holding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has become of one name since the last records were written. */
sealed interface Note {
    /** What a name holds: a file, whose version may have to be worked out, or something simpler. */
    record Held(@Nullable FileState file, Holding other) {
        static final Held NOTHING = new Held(null, Holding.Nothing.NOTHING);

        static Held of(FileState file) {
            return new Held(file, Holding.Nothing.NOTHING);
        }

        static Held of(DirectoryId folder) {
            return new Held(null, new Holding.Folder(folder));
        }

        boolean isNothing() {
            return equals(NOTHING);
        }
    }

    /** What this device has done to it.
     *
     * @param between what it held for a moment only, the latest first
     * @param deed the last thing that was done, whatever was there before */
    record Changed(Place place, String name, Held was, List<FileState> between, Held now, Deed deed) implements Note {
        private static final int MOST_BETWEEN = 16;

        Changed then(Place next, Held replaced, Held held, Deed done) {
            var passed = between;
            if (replaced.file() != null && passed.size() < MOST_BETWEEN) {
                var longer = new ArrayList<>(between);
                longer.addFirst(replaced.file());
                passed = List.copyOf(longer);
            }
            // Sealing it anew does not hide how the file got there.
            return new Changed(next, name, was, passed, held, done == Deed.FOUND && !now.isNothing() ? deed : done);
        }
    }

    /**
     * What a comparison found, and takes as right.
     *
     * @param count this device's count for the name at that time. If it has grown since, the note is out of date
     */
    record Adopted(DirectoryId parent, String name, Holding found, Deed deed, long count) implements Note {}
}
