package app.coffer.format.tree;

import static app.coffer.format.ledger.Holding.Nothing.NOTHING;

import app.coffer.api.Flaw;
import app.coffer.api.TreePath;
import app.coffer.format.DirectoryId;
import app.coffer.format.ledger.EntryKey;
import app.coffer.format.ledger.Holding;
import app.coffer.format.ledger.LedgerRecord;
import app.coffer.fs.FileTree;
import org.jspecify.annotations.Nullable;

/**
 * A name that does not hold what its records say.
 *
 * @param flaw null if another difference explains it, as the new name of a file does its old one
 * @param count this device's count for the name
 * @param ownDoing whether this device changed it, and lost the record
 * @param underWay whether the expected record is of a move that may not have arrived
 */
record Difference(
        @Nullable Flaw flaw,
        TreePath path,
        EntryKey key,
        DirectoryId parent,
        @Nullable String storedPath,
        Holding found,
        @Nullable LedgerRecord expected,
        long count,
        boolean ownDoing,
        boolean underWay) {

    Difference as(@Nullable Flaw other) {
        return new Difference(other, path, key, parent, storedPath, found, expected, count, ownDoing, underWay);
    }

    Holding expectedHolding() {
        return expected == null ? NOTHING : expected.holds();
    }

    boolean isInTrash() {
        return FileTree.isInTrash(path);
    }
}
