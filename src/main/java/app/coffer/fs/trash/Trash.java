package app.coffer.fs.trash;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.TrashSettings;
import app.coffer.api.TreePath;
import app.coffer.fs.Access;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A vault's trash, which is its history: a log of the changes to the drive, and the files that they displaced.
 *
 * <p><b>In.</b> {@link NameChanges} makes changes to names, and {@link Saves} sees to those inside files. Both give what goes
 * to the {@link Keeper}, and their lines to the {@link Intake}.
 *
 * <p><b>Out.</b> {@link History} reads the log. Forwards, it gives each file's versions ({@link Lineages}, {@link
 * Catalogue}, {@link Restoring}). Backwards, it gives an earlier tree ({@link Past}, {@link GoingBack}).
 *
 * <p><b>Locks.</b> The {@link Sweeper}'s monitor is held by whoever takes files out. After it come the intake's order,
 * one of the stripes of {@link NameChanges}, the intake's monitor, and the tree's own locks.
 */
public final class Trash implements AutoCloseable {
    private static final long SETTINGS_MILLIS = 1000;

    private final FileTree tree;
    private final InstantSource clock;
    private final @Nullable Boolean override;
    private final TrashFolder folder;
    private final BatchSizes batchSizes = new BatchSizes();
    private final Intake intake;
    private final Losses losses;
    private final Sweeper sweeper;
    private final Upkeep upkeep;
    private final Headroom headroom;
    private final Unkept unkept;
    private final NameChanges nameChanges;
    private final Saves saves;
    private final ShownVersions shown;
    private final List<TreePath> guarded = new CopyOnWriteArrayList<>();
    private final AtomicBoolean hasChangedUnlogged = new AtomicBoolean();
    private volatile @Nullable Recent recent;

    private record Recent(TrashSettings settings, long millis) {}

    /** It cancels the work by throwing, as the other listeners here do. */
    public interface FailureListener {
        void failed(TreePath path, FsException failure) throws CofferException;
    }

    public interface RestoreListener extends FailureListener {
        void restored(TreePath path, long size) throws CofferException;

        /** A file under the restored folder stays in the trash: its name is taken, or it was deleted earlier. */
        void left() throws CofferException;
    }

    public interface RewindListener extends FailureListener {
        /** Going back to this time undoes all that follows, however that ends. */
        void starting(Instant before) throws CofferException;

        void reverted(Event.Reverted step) throws CofferException;

        void unrecovered(Event.Unrecovered flaw) throws CofferException;

        /** Comes often while nothing else does. */
        void working() throws CofferException;
    }

    /**
     * @param override whether files are kept for this time, whatever the vault says; null to do as it says
     * @param background where old files are deleted
     */
    public Trash(
            FileTree tree,
            @Nullable Boolean override,
            InstantSource clock,
            RandomGenerator random,
            Executor background) {
        this.tree = tree;
        this.override = override;
        this.clock = clock;
        folder = new TrashFolder(tree);
        intake = new Intake(tree, folder, batchSizes, clock, random);
        losses = new Losses(tree, folder, random);
        sweeper = new Sweeper(tree, folder, intake, batchSizes, losses);
        upkeep = new Upkeep(this, sweeper, batchSizes, clock, background);
        headroom = new Headroom(this, clock);
        unkept = new Unkept(tree);
        shown = new ShownVersions(tree);
        var keeper = new Keeper(tree, intake);
        nameChanges = new NameChanges(tree, intake, keeper, headroom, unkept, clock);
        saves = new Saves(this, intake, keeper, clock);
    }

    /** The tree in which the trash is a folder like any other. */
    public FileTree wholeTree() {
        return tree;
    }

    /** As the vault has them. */
    public TrashSettings settings() throws FsException {
        return folder.settings(true);
    }

    /** It counts what the trash takes, which may be slow. */
    public Event.TrashState state() throws FsException {
        var settings = settings();
        var now = clock.instant();
        sweeper.assess(settings, now, true);
        long binned = new Bins(tree, folder)
                .items(new Lineages(), _ -> {}).stream().mapToLong(Item::size).sum();
        boolean hasDropped = Duration.between(losses.until(), now).compareTo(settings.age()) < 0
                && losses.until().isAfter(Instant.EPOCH);
        return new Event.TrashState(
                settings,
                isKeeping(),
                batchSizes.total() + binned,
                sweeper.heldBytes() > 0,
                hasDropped ? losses.until() : null);
    }

    /** Whether what is deleted now is kept. */
    public boolean isKeeping() {
        return override != null ? override : limits().on();
    }

    /** While a path is guarded, what is replaced or deleted at or under it is kept even with the trash off. */
    public void guard(List<TreePath> paths, boolean on) {
        paths.forEach(on ? guarded::add : guarded::remove);
    }

    boolean keeps(Node parent, Name name) {
        var above = guarded.isEmpty() ? null : tree.pathOf(parent);
        return isKeeping() || (above != null && guarded.stream().anyMatch(above.resolve(name)::startsWith));
    }

    /** Only for a file whose deletion was refused on a full disk. */
    public void deleteForGood(TreePath path) throws FsException {
        unkept.deleteForGood(path);
    }

    /** It stores the settings even if they are the defaults, which an earlier Coffer would not follow otherwise. */
    public void configure(UnaryOperator<TrashSettings> change) throws FsException {
        var before = TrashSettings.DEFAULT;
        try {
            before = settings();
        } catch (FsException e) {
            if (!e.is(Errno.DAMAGED)) {
                throw e;
            }
        }
        var after = change.apply(before);
        synchronized (sweeper) {
            synchronized (intake) {
                TrashSettingsFile.write(after, tree, folder.findOrCreate());
            }
            recent = null;
            if (after.on() != before.on() && !folder.batches().isEmpty()) {
                noteGap();
            }
            losses.silence();
            upkeep.sweep(after);
        }
    }

    public Catalogue catalogue(FailureListener failures) throws FsException, CofferException {
        requireKnownVersion();
        return new Catalogue(tree, folder, failures);
    }

    /** Returns where the drive has this version from now on, read-only. */
    public TreePath show(Item version) throws FsException {
        return TreePath.ROOT.resolve(shown.show(version));
    }

    public Restoring restoring() {
        return new Restoring(this, tree);
    }

    public Purging purging() {
        return new Purging(this, tree, folder, sweeper, losses, clock);
    }

    public GoingBack goingBack() {
        return new GoingBack(this, folder, intake, losses, clock);
    }

    interface Withdrawing<T> {
        T run(Withdrawals withdrawals) throws FsException, CofferException;
    }

    <T> T withdrawing(Withdrawing<T> work) throws FsException, CofferException {
        tree.checkAccess(tree.root(), Access.WRITE);
        synchronized (sweeper) {
            try (var withdrawals = new Withdrawals(this, intake, sweeper, batchSizes)) {
                return work.run(withdrawals);
            }
        }
    }

    void requireKnownVersion() throws FsException {
        try {
            settings();
        } catch (FsException e) {
            if (e.is(Errno.NOT_SUPPORTED)) {
                throw e;
            }
        }
    }

    TrashSettings limits() {
        var known = recent;
        long now = clock.millis();
        if (known == null || Math.abs(now - known.millis) >= SETTINGS_MILLIS) {
            try {
                known = new Recent(folder.settings(false), now);
            } catch (FsException _) {
                known = new Recent(TrashSettingsFile.KEEP_ALL, now);
            }
            recent = known;
        }
        return known.settings;
    }

    List<Notice> notices() {
        upkeep.lookIfDue();
        var notices = new ArrayList<Notice>();
        if (sweeper.heldBytes() > 0) {
            notices.add(new Notice(Notice.Type.TRASH_FLOOD, TreePath.ROOT, null, ""));
        }
        if (losses.isAlarming(clock.instant())) {
            notices.add(new Notice(Notice.Type.TRASH_DROPPED, TreePath.ROOT, null, ""));
        }
        notices.addAll(unkept.notices());
        return notices;
    }

    TrashFolder folder() {
        return folder;
    }

    NameChanges nameChanges() {
        return nameChanges;
    }

    Saves saves() {
        return saves;
    }

    ShownVersions shown() {
        return shown;
    }

    Headroom headroom() {
        return headroom;
    }

    Unkept unkept() {
        return unkept;
    }

    long bytes() {
        return batchSizes.total();
    }

    /** Whoever is taking files out must not make room by deleting them. */
    void makeRoom(long needed, long wanted) throws FsException {
        if (!limits().equals(TrashSettingsFile.KEEP_ALL) && !Thread.holdsLock(sweeper)) {
            sweeper.makeRoom(needed, wanted, saves.unfinished().times(), clock.instant());
        }
    }

    /** So that going back past this moment says that it may miss something. */
    void noteGap() throws FsException {
        nameChanges.note(LogEntry.Operation.GAP, TreePath.ROOT, "");
    }

    /** For the start and the end of changes that an unlock without the trash keeps out of the log. */
    private void noteOverride() {
        try {
            if (limits().on() && folder.find() != null) {
                noteGap();
            }
        } catch (FsException _) {
            // Their files' times still show them.
        }
    }

    /** Comes with each change, outside the intake's order. */
    void sweepIfDue() {
        if (override != null && !override && !hasChangedUnlogged.getAndSet(true)) {
            noteOverride();
        }
        upkeep.sweepIfDue();
    }

    /** Leaves the tree open. */
    @Override
    public void close() {
        sweeper.stop();
        if (hasChangedUnlogged.get()) {
            noteOverride();
        }
        intake.close();
    }
}
