package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import java.util.HashMap;
import java.util.Map;

/** Remembers where a file with several names was copied to, so that its other names lead to that copy. */
final class HardLinks {
    private final Map<Spot.Version, Copy> copies = new HashMap<>();
    private final Losses split = new Losses("Hard links that became separate files");

    private record Copy(Spot spot, Spot.Version version) {}

    void remember(Spot.Version original, Spot copy) throws FsException {
        var version = copy.version();
        if (version != null) {
            copies.put(original, new Copy(copy, version));
        }
    }

    /** Returns false if the contents have to be copied. */
    boolean link(Spot source, Spot.Version original, Spot target) {
        var copy = copies.get(original);
        if (copy == null) {
            return false;
        }
        try {
            // Something else may have taken the first copy's name since.
            if (!copy.version.equals(copy.spot.version())) {
                return false;
            }
            if (!copy.version.equals(target.version())) {
                // A power cut must not leave an empty file where a whole one was.
                if (target.attributes() != null) {
                    copy.spot.sync();
                }
                target.createHardLink(copy.spot);
            }
            return true;
        } catch (FsException e) {
            split.add(source.label(), e);
            return false;
        }
    }

    void tellLosses(JobEvent.Listener listener) throws CofferException {
        split.tell(listener);
    }
}
