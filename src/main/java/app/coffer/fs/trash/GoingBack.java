package app.coffer.fs.trash;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.TreePath;
import app.coffer.api.Work;
import app.coffer.fs.FileTree;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Shows a file or folder as it was at some time, or makes it that again. */
public final class GoingBack {
    private final Trash trash;
    private final TrashFolder folder;
    private final Intake intake;
    private final Losses losses;
    private final InstantSource clock;

    GoingBack(Trash trash, TrashFolder folder, Intake intake, Losses losses, InstantSource clock) {
        this.trash = trash;
        this.folder = folder;
        this.intake = intake;
        this.losses = losses;
        this.clock = clock;
    }

    /** A file or folder as it was. {@code heartbeat} is run often, and cancels the work by throwing. */
    public Past past(TreePath path, Instant time, Work.Step heartbeat) throws FsException, CofferException {
        trash.requireKnownVersion();
        if (FileTree.isInTrash(path)) {
            throw Errno.NOT_FOUND.because("why.notThen");
        }
        var now = clock.instant();
        var past = new Past(trash, path, time, now, heartbeat);
        var batches = folder.batches();
        var age = trash.limits().age();
        if (Duration.between(time, now).compareTo(age) > 0) {
            past.flaws()
                    .addFirst(new Event.Unrecovered(path.toString(), Event.Unrecovered.Why.TOO_EARLY, now.minus(age)));
        } else if (!trash.isKeeping()) {
            past.flaws().addFirst(new Event.Unrecovered(path.toString(), Event.Unrecovered.Why.OFF, null));
        }
        losses.read();
        // Logs go last, so unless the oldest batch is later, they name each file that has gone.
        if (losses.until().isAfter(time)
                && (batches.isEmpty() || batches.getFirst().time().isAfter(losses.until()))) {
            past.flaws()
                    .addFirst(new Event.Unrecovered(path.toString(), Event.Unrecovered.Why.TOO_EARLY, losses.until()));
        }
        return past;
    }

    /** Makes a file or folder what it was, or only tells what that would do. */
    public void goBack(TreePath path, Instant time, boolean preview, Trash.RewindListener listener)
            throws FsException, CofferException {
        if (preview) {
            rewind(path, time, null, listener);
            return;
        }
        trash.withdrawing(withdrawals -> {
            rewind(path, time, withdrawals, listener);
            return true;
        });
    }

    private void rewind(TreePath path, Instant time, @Nullable Withdrawals withdrawals, Trash.RewindListener listener)
            throws FsException, CofferException {
        var past = past(path, time, listener::working);
        for (var flaw : past.flaws()) {
            listener.unrecovered(flaw);
        }
        listener.starting(intake.stamp());
        new Rewind(trash, past, withdrawals, listener).run();
    }
}
