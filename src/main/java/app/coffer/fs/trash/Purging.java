package app.coffer.fs.trash;

import app.coffer.api.CofferException;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;

/** Deletes from the trash for good, when someone asks for that. */
public final class Purging {
    private final Trash trash;
    private final FileTree tree;
    private final TrashFolder folder;
    private final Sweeper sweeper;
    private final Losses losses;
    private final InstantSource clock;

    Purging(Trash trash, FileTree tree, TrashFolder folder, Sweeper sweeper, Losses losses, InstantSource clock) {
        this.trash = trash;
        this.tree = tree;
        this.folder = folder;
        this.sweeper = sweeper;
        this.losses = losses;
        this.clock = clock;
    }

    /**
     * Deletes these versions of a file for good or, with none, all that is kept at or under a path.
     *
     * @param freed hears of each file's size, and says whether to go on
     */
    public void purge(TreePath path, List<String> ids, LongPredicate freed, Trash.FailureListener failures)
            throws FsException, CofferException {
        trash.withdrawing(withdrawals -> {
            var catalogue = trash.catalogue((_, _) -> {});
            var items = new ArrayList<>(ids.isEmpty() ? catalogue.under(path) : List.of());
            for (var id : ids) {
                items.add(catalogue.version(path, id));
            }
            return purge(items, withdrawals, freed, failures);
        });
    }

    private static boolean purge(
            List<Item> items, Withdrawals withdrawals, LongPredicate freed, Trash.FailureListener failures)
            throws CofferException {
        var deepestFirst =
                Comparator.comparingInt((Item item) -> -item.path().names().size());
        for (var item : items.stream().sorted(deepestFirst).toList()) {
            try {
                withdrawals.purge(item);
                if (item.kind() != Kind.FOLDER && !freed.test(item.size())) {
                    return false;
                }
            } catch (FsException e) {
                failures.failed(item.path(), e);
            }
        }
        return true;
    }

    /** Deletes everything for good, with the log. It stops early if {@code freed} says false. */
    public void empty(LongPredicate freed, Trash.FailureListener failures) throws FsException, CofferException {
        trash.withdrawing(withdrawals -> {
            trash.requireKnownVersion();
            var binned = new Bins(tree, folder).items(new Lineages(), _ -> {});
            var goesOn = new AtomicBoolean(purge(binned, withdrawals, freed, failures));
            var batches = folder.batches();
            for (var batch : batches) {
                var failure = !goesOn.get()
                        ? null
                        : sweeper.discard(batch, size -> {
                            goesOn.set(freed.test(size));
                            return goesOn.get();
                        });
                if (failure != null) {
                    failures.failed(TreePath.parse(TrashFolder.NAME).resolve(batch.name()), failure);
                }
            }
            if (trash.isKeeping() && !batches.isEmpty()) {
                trash.noteGap();
            }
            losses.silence();
            return sweeper.assess(trash.limits(), clock.instant(), false);
        });
    }
}
