package app.coffer.fs.encrypted;

import app.coffer.failure.FsException;
import app.coffer.storage.Identity;
import java.time.Duration;
import java.time.Instant;

/** Tells whether a folder's entry has come to hold another ID, without reading it again for each file that is made. */
final class IdChecks {
    /** Longer than the kernel's tick, so that a later change is bound to move the file's time. */
    private static final Duration SETTLED = Duration.ofMillis(20);

    /** The entry as it was when it held the folder's ID. */
    record Passed(Identity identity, Instant changed, long millis) {}

    private IdChecks() {}

    /** False also if the entry is missing or unreadable. */
    static boolean isReplaced(Ciphertext disk, FolderNode folder, Carrier entry) {
        var stat = disk.peek(entry);
        var last = folder.lastIdCheck();
        if (stat != null
                && last != null
                && disk.isFresh(last.millis)
                && stat.identity().equals(last.identity)
                && stat.changed().equals(last.changed)) {
            return false;
        }
        var now = disk.clock().instant();
        try {
            if (!disk.readId(entry).equals(folder.directoryId())) {
                return true;
            }
        } catch (FsException _) {
            return false;
        }
        if (stat != null && stat.changed().plus(SETTLED).isBefore(now)) {
            folder.setLastIdCheck(new Passed(stat.identity(), stat.changed(), now.toEpochMilli()));
        }
        return false;
    }
}
