package app.coffer.format.tree;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Notice;
import app.coffer.api.Reason;
import app.coffer.api.RecordEvent;
import app.coffer.api.TreePath;
import app.coffer.format.ledger.EntryKey;
import app.coffer.format.ledger.Holding;
import app.coffer.format.ledger.Installation;
import app.coffer.format.ledger.Ledger;
import app.coffer.format.ledger.LedgerWriter;
import app.coffer.fs.Node;
import app.coffer.fs.VaultRecords;
import app.coffer.storage.RootFolder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's side of an encrypted tree. {@link ChangeNotes} gathers the changes, the {@link Recorder} writes them
 * behind, and a {@link Comparison} tells whether the tree is what the records say. In a daemon, the {@link LedgerWatch}
 * starts those unasked.
 */
public final class StoredRecords implements VaultRecords {
    /** How long a lock waits for the first records. The next writer goes on with them. */
    private static final Duration LAST_WALK = Duration.ofSeconds(2);

    /** A folder that cannot be read keeps them from ever being complete. */
    private static final int MOST_TRIES = 3;

    private final RecordsShelf shelf;
    private final Opens opens;
    private final ReentrantLock comparing = new ReentrantLock();
    private volatile Parts parts;
    private volatile @Nullable LedgerWatch watch;
    private volatile @Nullable OpenElsewhere elsewhere;
    private volatile boolean closing;
    private volatile boolean hasAdopted;

    /** Guarded by {@link #comparing}. */
    private int triesToAdopt;

    private volatile boolean progress;
    private volatile long comparedArrivals;
    private volatile @Nullable Answer lastChanges;

    private volatile RecordEvent.@Nullable Compared last;
    private volatile Map<EntryKey, Notice> notices = Map.of();
    private volatile boolean differs;

    /** @param recorder null unless this is the vault's writer */
    record Parts(
            Ciphertext disk,
            Ledger ledger,
            Lookups lookups,
            ChangeNotes notes,
            OpenWriters writers,
            @Nullable Recorder recorder) {
        StoredHoldings holdings() {
            return new StoredHoldings(disk, lookups);
        }
    }

    /** The window asks the same every second. */
    private record Answer(List<Object> question, List<RecordEvent.Changed> changes) {}

    StoredRecords(Parts parts, RecordsShelf shelf, Opens opens) {
        this.opens = opens;
        this.parts = parts;
        this.shelf = shelf;
    }

    Parts parts() {
        return parts;
    }

    /** From now on this device remembers what it has seen of the vault at this path. */
    public void keepOn(Installation installation, String pathKey) throws FsException {
        parts.ledger.keepOn(installation, pathKey, RootFolder.identityOf(parts.disk.root()));
    }

    public long device() {
        return parts.ledger.device();
    }

    /** For the vault's one writer, after {@link #keepOn}. {@code later} runs the writing of records. */
    public void startWriting(Executor later) {
        if (parts.ledger.isKept() && parts.recorder == null) {
            var recorder = new Recorder(
                    parts.disk, parts.ledger, parts.notes, parts.writers, parts.holdings(), later, this::recorded);
            parts = new Parts(parts.disk, parts.ledger, parts.lookups, parts.notes, parts.writers, recorder);
            parts.notes.tell(recorder);
        }
    }

    /** A name that has been saved anew, or deleted, has no notice any more. */
    private void recorded(Set<EntryKey> keys) {
        if (!notices.isEmpty()) {
            var left = new LinkedHashMap<>(notices);
            left.keySet().removeIf(keys::contains);
            notices = left;
        }
    }

    /** For a daemon, which then calls {@link #lookAtOpenFiles} and {@link #compareIfDue} about once a second. */
    public void watch(Consumer<String> warnOfOpenElsewhere) {
        watch = new LedgerWatch(this, parts.disk);
        elsewhere = new OpenElsewhere(parts.disk, parts.ledger, parts.notes, shelf, warnOfOpenElsewhere);
        opens.start();
    }

    public void lookAtOpenFiles() throws FsException {
        var watching = Objects.requireNonNull(watch);
        var opened = opens.take();
        var recorder = parts.recorder;
        var marks = Objects.requireNonNull(elsewhere);
        if (recorder != null) {
            synchronized (marks) {
                if (!closing) {
                    marks.tick(
                            parts.writers.places(),
                            opened.stream()
                                    .filter(Opens.Open::forWriting)
                                    .map(open -> open.node().place())
                                    .filter(Objects::nonNull)
                                    .toList());
                }
            }
            if (parts.writers.anyMatch(recorder::isOverdue)) {
                recorder.flush();
            }
        }
        watching.lookAt(opened);
    }

    public void compareIfDue(boolean isDriveBusy, Runnable giveWay) throws FsException {
        Objects.requireNonNull(watch).compareIfDue(isDriveBusy, giveWay);
    }

    /** Whether there are records that only a walk can make: a vault's first, or those that a crash lost. */
    boolean hasWorkLeft() {
        var recorder = parts.recorder;
        return recorder != null
                && (parts.ledger.intents().isInDebt()
                        || (recorder.hasWritten() && !hasAdopted && !parts.ledger.isComplete()));
    }

    /** Whether the last comparison found other than the one before, as while a sync is running. */
    boolean hasMadeProgress() {
        return progress;
    }

    boolean hasDifferences() {
        var summary = last;
        return differs || (summary != null && !summary.sawAll());
    }

    boolean isKnownToDiffer(EntryKey key) {
        return notices.containsKey(key);
    }

    void compareQuietly(Set<EntryKey> opened, Runnable betweenEntries) throws FsException {
        compareUntil(Depth.CHANGED, opened, () -> {
            betweenEntries.run();
            return closing || comparing.hasQueuedThreads();
        });
    }

    private void compareUntil(Depth depth, Set<EntryKey> opened, BooleanSupplier stop) throws FsException {
        try {
            compare(depth, null, opened, new Observer() {
                @Override
                public void found(Event.Finding finding) {}

                @Override
                public void alive() throws CofferException {
                    if (stop.getAsBoolean()) {
                        throw Reason.CANCELLED.because("cancelled");
                    }
                }
            });
        } catch (CofferException _) {
            // The vault is being locked, or a check has taken over.
        }
    }

    @Override
    public RecordEvent.Compared compare(Depth depth, @Nullable TreePath accept, Observer observer)
            throws FsException, CofferException {
        if (accept != null) {
            requireRecorder();
        }
        return compare(depth, accept, Set.of(), observer);
    }

    private RecordEvent.Compared compare(
            Depth depth, @Nullable TreePath accept, Set<EntryKey> opened, Observer observer)
            throws FsException, CofferException {
        var ledger = parts.ledger;
        var recorder = parts.recorder;
        comparing.lock();
        try {
            if (recorder != null) {
                // What cannot be recorded now is owed, which the comparison allows for.
                recorder.flush();
            }
            ledger.refresh(!closing);
            long arrivals = ledger.arrivals();
            var debts = ledger.intents().debts();
            boolean adopts = recorder != null && (recorder.hasWritten() || (accept != null && accept.isRoot()));
            var outcome = new Outcome(parts.notes, ledger.devices(), accept, observer);
            // What a check has found must not be overlooked by the next quick comparison.
            var suspects = new HashSet<>(opened);
            suspects.addAll(notices.keySet());
            var glances = new Glances(parts.holdings(), depth, ledger.unchangedBefore(), suspects);
            var comparison = new Comparison(parts, glances, outcome, observer, adopts);
            boolean sawAll = comparison.run();
            if (recorder != null) {
                try {
                    recorder.with(writer -> finish(writer, adopts && sawAll));
                    if (!comparison.wasOvertaken()) {
                        ledger.intents().settle(debts);
                    }
                    hasAdopted |= adopts && (sawAll || ++triesToAdopt >= MOST_TRIES);
                } catch (FsException e) {
                    // A full disk is no reason not to check a vault.
                    if (accept != null || !e.is(Errno.NO_SPACE)) {
                        throw e;
                    }
                }
            }
            var summary = outcome.summary(ledger.missingFiles(), sawAll);
            notices = outcome.notices();
            differs = outcome.differs();
            progress = !summary.equals(last);
            last = summary;
            comparedArrivals = arrivals;
            return summary;
        } finally {
            comparing.unlock();
        }
    }

    private static void finish(LedgerWriter writer, boolean complete) throws FsException {
        if (complete) {
            writer.markComplete();
            writer.record(List.of());
        }
    }

    @Override
    public RecordEvent.@Nullable Compared lastComparison() {
        var watching = watch;
        if (watching != null) {
            watching.asked();
        }
        return last;
    }

    @Override
    public boolean isOutdated() {
        return parts.ledger.arrivals() != comparedArrivals;
    }

    List<Notice> notices() {
        var all = new ArrayList<>(notices.values());
        var marks = elsewhere;
        if (marks != null) {
            all.addAll(marks.notices());
        }
        return all;
    }

    /** With all that has arrived. */
    private Ledger current() throws FsException {
        parts.ledger.refresh(true);
        return parts.ledger;
    }

    @Override
    public List<RecordEvent.Changed> changes(TreePath under, @Nullable Instant since, int limit) throws FsException {
        var ledger = current();
        long from = since == null ? Long.MIN_VALUE : since.toEpochMilli();
        var question = List.<Object>of(under, from, limit, ledger.state());
        var known = lastChanges;
        if (known != null && known.question.equals(question)) {
            return known.changes;
        }
        var changes = new ChangeLog(parts.disk, ledger, parts.lookups.nodes().records()).latest(under, from, limit);
        lastChanges = limit == Integer.MAX_VALUE ? null : new Answer(question, changes);
        return changes;
    }

    @Override
    public List<RecordEvent.Device> devices() throws FsException {
        return current().devices().all();
    }

    @Override
    public void label(String deviceId, String name, boolean retired) throws FsException {
        requireRecorder().with(writer -> writer.label(HexFormat.fromHexDigitsToLong(deviceId), name, retired));
    }

    @Override
    public @Nullable String authorOf(Node file) throws FsException {
        var place = ((StoredNode) file).place();
        var stat = place == null || !(file instanceof LeafNode) ? null : parts.disk.stat(place.entryFile());
        if (place == null || stat == null) {
            return null;
        }
        catchUp();
        var ledger = parts.ledger;
        var key = parts.notes.recordKey(place);
        try (var reader = ledger.reader()) {
            var history = reader.at(key);
            var holds = history.isEmpty()
                    ? null
                    : new Glances(parts.holdings(), Depth.QUICK, 0, Set.of())
                            .at(null, place.entryFile(), history, true)
                            .holds();
            var known = !(holds instanceof Holding.Contents stored)
                    ? null
                    : stored.isRead() ? history.contentsWith(stored.version()) : history.recognise(stored);
            var name = known == null ? "" : ledger.devices().nameOf(known.author());
            return name.isEmpty() ? null : name;
        }
    }

    @Override
    public void catchUp() throws FsException {
        var recorder = parts.recorder;
        if (recorder != null) {
            recorder.flush(false);
        }
        parts.ledger.refresh(false);
    }

    /** For a copy under other keys: the devices keep the names that people have given them. */
    public void carryOnFrom(StoredRecords old) throws FsException {
        old.parts.ledger.load();
        requireRecorder().with(writer -> {
            writer.takeLabelsOf(old.parts.ledger);
            writer.record(List.of());
        });
    }

    /** For a vault whose keys are given up. */
    public void deleteLocalCopy() {
        try {
            parts.ledger.deleteCopy();
        } catch (IOException _) {
            // It is cleared away after a year.
        }
    }

    /** Otherwise this device's files are merged as they pile up. */
    public void mergeAll() throws FsException {
        requireRecorder().with(LedgerWriter::mergeAll);
    }

    private Recorder requireRecorder() throws FsException {
        var recorder = parts.recorder;
        if (recorder == null) {
            throw new FsException(Errno.READ_ONLY);
        }
        return recorder;
    }

    /** For when the open files have been written out. */
    void close() {
        closing = true;
        var recorder = parts.recorder;
        try {
            if (recorder != null) {
                withdrawMarks();
                recorder.flush(true);
                if (hasWorkLeft() && comparing.tryLock(LAST_WALK.toMillis(), TimeUnit.MILLISECONDS)) {
                    try {
                        long deadline = System.nanoTime() + LAST_WALK.toNanos();
                        compareUntil(Depth.HASTY, Set.of(), () -> System.nanoTime() - deadline > 0);
                    } finally {
                        comparing.unlock();
                    }
                }
            }
        } catch (FsException _) {
            // What is owed stays in the state folder.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            if (recorder != null) {
                recorder.close();
            }
            parts.ledger.close();
        }
    }

    private void withdrawMarks() {
        var marks = elsewhere;
        try {
            if (marks != null) {
                synchronized (marks) {
                    marks.withdraw();
                }
            }
        } catch (FsException _) {
            // They count for ten minutes only.
        }
    }
}
