package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.storage.Kind;
import java.util.Arrays;
import java.util.Map;

/** Reads a copy back, and compares it with its original. */
final class Comparison {
    private final Tally tally;
    private final byte[] block = new byte[Copier.BLOCK];
    private final byte[] otherBlock = new byte[Copier.BLOCK];

    Comparison(Tally tally) {
        this.tally = tally;
    }

    /** Of two files or two links. */
    boolean sameContents(Spot source, Kind kind, Spot target) throws FsException, CofferException {
        if (kind == Kind.LINK) {
            return source.readLink().equals(target.readLink());
        }
        try (var original = source.read();
                var copy = target.read()) {
            int count = block.length;
            for (long at = 0; count == block.length; at += count) {
                count = original.read(at, block);
                if (!Arrays.equals(block, 0, count, otherBlock, 0, copy.read(at, otherBlock))) {
                    return false;
                }
                tally.tellNowAndThen();
            }
            return true;
        }
    }

    /** The copy may have more. */
    static boolean hasXattrs(Spot copy, Map<String, byte[]> wanted) throws FsException {
        var present = wanted.isEmpty() ? wanted : copy.xattrs();
        return wanted.entrySet().stream()
                .allMatch(xattr -> Arrays.equals(xattr.getValue(), present.get(xattr.getKey())));
    }
}
