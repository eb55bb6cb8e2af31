package app.coffer.engine.jobs;

import static java.util.Objects.requireNonNullElse;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Job;
import app.coffer.api.Kind;
import app.coffer.api.Reason;
import app.coffer.api.TrashSettings;
import app.coffer.api.TreePath;
import app.coffer.engine.jobs.copy.OffLimits;
import app.coffer.engine.jobs.copy.Transfers;
import app.coffer.engine.jobs.walk.Problems;
import app.coffer.engine.jobs.walk.Tally;
import app.coffer.fs.Access;
import app.coffer.fs.PathResolver;
import app.coffer.fs.trash.Item;
import app.coffer.fs.trash.Trash;
import app.coffer.os.Os;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Runs the jobs on a vault's trash and history. */
final class TrashJobs implements Trash.RestoreListener, Trash.RewindListener {
    private final Trash trash;
    private final OffLimits offLimits;
    private final Event.Listener listener;
    private final Problems problems;
    private final Tally tally;
    private long restored;
    private long left;
    private long flaws;
    private @Nullable CofferException cancelled;

    TrashJobs(Trash trash, OffLimits offLimits, Event.Listener listener, Tally tally) {
        this.offLimits = offLimits;
        this.trash = trash;
        this.listener = listener;
        problems = new Problems(listener);
        this.tally = tally;
    }

    void run(Job.OnTrash job) throws CofferException {
        try {
            switch (job) {
                case Job.TrashList _ -> list();
                case Job.TrashRestore restore ->
                    tellRestored(trash.restoring().restore(restore.path(), restore.to(), restore.until(), this));
                case Job.PutBack put -> tellRestored(trash.restoring().putBack(put.path(), put.id(), this));
                case Job.TrashEmpty _ -> delete(() -> trash.purging().empty(this::freed, this));
                case Job.TrashPurge purge ->
                    delete(() -> trash.purging().purge(purge.path(), purge.ids(), this::freed, this));
                case Job.Versions versions -> versions(versions.path());
                case Job.CatVersion cat -> cat(cat);
                case Job.ShowVersion show ->
                    listener.accept(new Event.Shown(trash.show(version(show.path(), show.id()))));
                case Job.ExportAsOf export -> export(export);
                case Job.GoBack back -> goBack(back);
                case Job.TrashSetup setup -> setUp(setup);
                case Job.TrashGuard guard -> trash.guard(guard.paths(), guard.on());
                case Job.TrashSkip skip -> trash.deleteForGood(skip.path());
            }
        } catch (FsException e) {
            throw explained(job, e);
        }
    }

    private static CofferException explained(Job.OnTrash job, FsException e) {
        return switch (job) {
            case Job.TrashRestore restore
            when e.is(Errno.NOT_FOUND) -> Reason.FAILED.because("trash.lacks", restore.path(), e);
            case Job.TrashRestore restore -> Reason.FAILED.because("couldNot.restore", restore.path(), e);
            case Job.PutBack put -> Reason.FAILED.because("couldNot.restore", put.path(), e);
            case Job.TrashPurge purge -> Problems.fatal(purge.path().toString(), e);
            case Job.Versions versions -> Problems.fatal(versions.path().toString(), e);
            case Job.CatVersion cat -> Problems.fatal(cat.path().toString(), e);
            case Job.ExportAsOf export -> Problems.fatal(export.export().from().toString(), e);
            case Job.GoBack back -> Problems.fatal(back.path().toString(), e);
            default -> Reason.FAILED.because("couldNot.useTrash", e);
        };
    }

    @Override
    public void failed(TreePath path, FsException failure) throws CofferException {
        problems.add(path.toString(), failure);
    }

    private void list() throws FsException, CofferException {
        var catalogue = trash.catalogue(this);
        for (var item : catalogue.items()) {
            var missing = catalogue.missingPart(item.current());
            if (missing != null || item.kind() != Kind.FOLDER) {
                listener.accept(new Event.Trashed(
                        item.id(),
                        item.path().toString(),
                        item.current().toString(),
                        missing == null ? null : missing.toString(),
                        item.deletedAt().truncatedTo(ChronoUnit.MILLIS),
                        item.savedAt(),
                        item.kind(),
                        item.size(),
                        item.isTemporary()));
            }
        }
        problems.failIfAny("left.listed");
    }

    private void versions(TreePath path) throws FsException, CofferException {
        var catalogue = trash.catalogue(this);
        var versions = catalogue.versionsOf(path);
        if (versions.isEmpty()
                && new PathResolver(trash.wholeTree()).entry(path).node().kind() == Kind.FOLDER) {
            throw Errno.IS_A_FOLDER.because("why.folderVersions");
        }
        for (var version : versions) {
            listener.accept(new Event.Version(version.id(), version.savedAt(), version.size(), writerOf(version)));
        }
        problems.failIfAny("left.listed");
    }

    /** A version that has been swept away meanwhile, or cannot be read, is listed all the same. */
    private @Nullable String writerOf(Item version) {
        var whole = trash.wholeTree();
        try {
            return whole.stored().writerOf(version.fileIn(whole));
        } catch (FsException _) {
            return null;
        }
    }

    private Item version(TreePath path, String id) throws FsException, CofferException {
        return trash.catalogue((_, _) -> {}).version(path, id);
    }

    private void cat(Job.CatVersion job) throws FsException, CofferException {
        var file = version(job.path(), job.id()).fileIn(trash.wholeTree());
        try (var input = trash.wholeTree().open(file, Access.READ, false)) {
            JobRunner.send(input, listener);
        }
    }

    private void export(Job.ExportAsOf job) throws FsException, CofferException {
        var past = trash.goingBack().past(job.export().from(), job.time(), this::working);
        for (var flaw : past.flaws()) {
            unrecovered(flaw);
        }
        new Transfers(past.tree(), offLimits, Os.current(), listener, tally).copyOut(job.export());
        if (flaws > 0) {
            throw Reason.FAILED.because("past.incomplete");
        }
    }

    private void goBack(Job.GoBack job) throws FsException, CofferException {
        trash.goingBack().goBack(job.path(), job.time(), job.preview(), this);
        problems.failIfAny("left.restored");
    }

    @Override
    public void starting(Instant before) throws CofferException {
        listener.accept(new Event.GoingBack(before));
    }

    @Override
    public void reverted(Event.Reverted step) throws CofferException {
        listener.accept(step);
    }

    @Override
    public void unrecovered(Event.Unrecovered flaw) throws CofferException {
        flaws++;
        listener.accept(flaw);
    }

    @Override
    public void working() throws CofferException {
        tally.tellNowAndThen();
    }

    @Override
    public void restored(TreePath path, long size) throws CofferException {
        restored++;
        tally.addBytes(size);
        tally.addFile(false);
    }

    @Override
    public void left() throws CofferException {
        left++;
        tally.tellNowAndThen();
    }

    private void tellRestored(TreePath used) throws CofferException {
        listener.accept(new Event.Restored(used.toString(), restored, left));
        problems.failIfAny("left.restored");
    }

    private interface Deleting {
        void run() throws FsException, CofferException;
    }

    private void delete(Deleting deleting) throws FsException, CofferException {
        deleting.run();
        if (cancelled != null) {
            throw cancelled;
        }
        tally.tell();
        problems.failIfAny("left.deleted");
    }

    private boolean freed(long size) {
        try {
            tally.addFile(false);
            tally.addBytes(size);
            return true;
        } catch (CofferException e) {
            cancelled = e;
            return false;
        }
    }

    private void setUp(Job.TrashSetup job) throws FsException, CofferException {
        if (job.writes()) {
            trash.configure(now -> new TrashSettings(
                    requireNonNullElse(job.on(), now.on()),
                    requireNonNullElse(job.age(), now.age()),
                    requireNonNullElse(job.bytes(), now.bytes())));
        }
        listener.accept(trash.state());
    }
}
