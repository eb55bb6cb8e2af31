package app.coffer.format.tree;

import static app.coffer.format.ledger.Holding.Nothing.NOTHING;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.format.ledger.Deed;
import app.coffer.format.ledger.EntryChange;
import app.coffer.format.ledger.EntryHistory;
import app.coffer.format.ledger.EntryKey;
import app.coffer.format.ledger.Holding;
import app.coffer.format.ledger.Holding.Contents;
import app.coffer.format.ledger.Ledger;
import app.coffer.format.ledger.LedgerReader;
import app.coffer.format.ledger.LedgerWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the {@link ChangeNotes} into records, behind the changes. No change ever fails for it. */
final class Recorder implements ChangeNotes.Listener {
    /** A file that stays open is recorded so often, since each record is one more upload. */
    private static final Duration WHILE_OPEN = Duration.ofSeconds(30);

    private static final int ROUNDS_REMEMBERED = 4;

    /** So many changes of names between two rounds are a burst. */
    private static final int BURST = 1000;

    private static final int MOST_WAITS = 4;

    private final Ciphertext disk;
    private final Ledger ledger;
    private final ChangeNotes notes;
    private final OpenWriters writers;
    private final StoredHoldings holdings;
    private final Executor later;
    private final Consumer<Set<EntryKey>> recorded;
    private final AtomicBoolean changing = new AtomicBoolean();
    private final AtomicLong rounds = new AtomicLong();
    private final ArrayDeque<Set<EntryKey>> recent = new ArrayDeque<>();
    private volatile boolean startedEmpty;
    private volatile boolean hasWritten;

    // Both guarded by this object's monitor.
    private final LedgerWriter writer;
    private boolean closed;

    interface Step {
        void run(LedgerWriter writer) throws FsException;
    }

    /** @param recorded hears which names have got new records */
    Recorder(
            Ciphertext disk,
            Ledger ledger,
            ChangeNotes notes,
            OpenWriters writers,
            StoredHoldings holdings,
            Executor later,
            Consumer<Set<EntryKey>> recorded) {
        this.disk = disk;
        this.ledger = ledger;
        this.notes = notes;
        this.writers = writers;
        this.holdings = holdings;
        this.later = later;
        this.recorded = recorded;
        writer = new LedgerWriter(ledger, disk.cipher().padding(), disk.random(), disk.clock());
    }

    /** A vault that was empty needs no walk for its first records. */
    @Override
    public void changing() {
        if (!changing.get() && changing.compareAndSet(false, true)) {
            startedEmpty = holdings.isVaultEmpty();
        }
    }

    @Override
    public void noted(boolean many) {
        if (many) {
            Thread.ofPlatform().daemon().name("ledger").start(this::flush);
        } else {
            flushLater(0, ledger.intents().mark());
        }
    }

    /** A burst of changes is recorded once it has ended, since the two would compete for the cores. */
    private void flushLater(int waited, long firstMark) {
        long before = ledger.intents().mark();
        later.execute(() -> {
            long now = ledger.intents().mark();
            if (now - before >= BURST && waited < MOST_WAITS && now - firstMark < ChangeNotes.MANY) {
                flushLater(waited + 1, firstMark);
            } else {
                flush();
            }
        });
    }

    /** Whether anything has been written into the vault since it was unlocked. */
    boolean hasWritten() {
        return hasWritten;
    }

    /** Moves on each time that notes have become records. */
    long rounds() {
        return rounds.get();
    }

    boolean hasForgotten(long round) {
        return rounds.get() - round > ROUNDS_REMEMBERED;
    }

    /** True also if that was too long ago to tell. */
    boolean hasRecordedSince(long round, EntryKey key) {
        synchronized (recent) {
            return hasForgotten(round)
                    || recent.stream().limit(rounds.get() - round).anyMatch(keys -> keys.contains(key));
        }
    }

    /** What was only adopted has not changed. */
    private void remember(ChangeNotes.Batch batch) {
        var keys = new HashSet<>(batch.notes().keySet());
        keys.removeIf(key -> batch.notes().get(key) instanceof Note.Adopted);
        if (keys.isEmpty()) {
            return;
        }
        synchronized (recent) {
            recent.addFirst(keys);
            if (recent.size() > ROUNDS_REMEMBERED) {
                recent.removeLast();
            }
            rounds.incrementAndGet();
        }
    }

    boolean isOverdue(OpenFile file) {
        return file.trail().isDirty()
                && Math.abs(disk.clock().millis() - file.trail().startedMillis()) >= WHILE_OPEN.toMillis();
    }

    void flush() {
        try {
            flush(false);
        } catch (FsException _) {
            // The next change, or the next unlock, makes up for it.
        }
    }

    /** @param all whether the files that are still open are recorded too */
    synchronized void flush(boolean all) throws FsException {
        if (closed) {
            return;
        }
        long mark = ledger.intents().mark();
        writers.noteWrites((node, file) -> all || notes.isNoted(node) || isOverdue(file));
        var batch = notes.take();
        try {
            if (!batch.notes().isEmpty()) {
                ledger.load();
                record(batch);
                recorded.accept(batch.notes().keySet());
            }
            if (!batch.settled().isEmpty()) {
                settle(batch.settled());
            }
        } catch (FsException e) {
            batch.notes().keySet().forEach(key -> ledger.intents().owe(key.entry()));
            throw e;
        } finally {
            writers.places().forEach(notes::intend);
            ledger.intents().clearBefore(mark);
            remember(batch);
            notes.recorded();
        }
    }

    private void record(ChangeNotes.Batch batch) throws FsException {
        var sorted = new TreeMap<>(batch.notes());
        var changes = new ArrayList<LedgerWriter.Pending>();
        var open = new HashSet<EntryKey>();
        writers.placesBeingWritten().forEach(place -> open.add(notes.keyOf(place)));
        try (var reader = ledger.reader()) {
            // What has been moved is read where it lies now, and that tells what its old name held.
            for (var note : sorted.entrySet()) {
                if (note.getValue() instanceof Note.Changed changed) {
                    resolve(changed.was().file(), reader);
                }
            }
            for (var note : sorted.entrySet()) {
                if (note.getValue() instanceof Note.Changed changed && !open.contains(note.getKey())) {
                    readIfUnknown(changed, reader);
                }
            }
            for (var note : sorted.entrySet()) {
                var key = note.getKey();
                var history = batch.newFolders().contains(key.folder()) ? ledger.noHistory(key) : reader.at(key);
                var change = changeOf(note.getValue(), history, reader);
                if (change != null) {
                    changes.add(new LedgerWriter.Pending(change, history));
                    if (note.getValue() instanceof Note.Changed) {
                        ledger.intents().recorded(key.entry());
                    }
                }
            }
        }
        if (!changes.isEmpty()) {
            hasWritten = true;
            if (startedEmpty) {
                writer.markComplete();
            }
            writer.record(changes);
        }
    }

    private void settle(Map<EntryKey, ChangeNotes.Settled> conflicts) throws FsException {
        ledger.intents().mayOwe(conflicts.keySet().stream().map(EntryKey::entry).toList());
        ledger.load();
        var changes = new ArrayList<LedgerWriter.Pending>();
        try (var reader = ledger.reader()) {
            for (var conflict : new TreeMap<>(conflicts).entrySet()) {
                var at = conflict.getValue();
                var history = reader.at(conflict.getKey());
                var found = history.isEmpty() ? null : holdings.at(at.parent(), Name.of(at.name()));
                if (found != null && history.matching(found).isEmpty()) {
                    var deed = found instanceof Contents ? Deed.ACCEPTED : Deed.FOUND;
                    changes.add(new LedgerWriter.Pending(
                            EntryChange.found(at.parent().directoryId(), at.name(), deed, found), history));
                }
            }
        }
        writer.record(changes);
    }

    private static @Nullable Contents resolve(@Nullable FileState file, LedgerReader reader) throws FsException {
        return file == null ? null : file.resolve(reader);
    }

    private void readIfUnknown(Note.Changed note, LedgerReader reader) throws FsException {
        var file = note.now().file();
        if (file != null && !file.resolve(reader).isRead()) {
            var read = holdings.readIfStill(note.place().entryFile(), file.known());
            if (read != null) {
                file.learn(read, reader);
            }
        }
    }

    private @Nullable EntryChange changeOf(Note note, EntryHistory history, LedgerReader reader) throws FsException {
        return switch (note) {
            case Note.Changed changed -> changeOf(changed, history, reader);
            case Note.Adopted found ->
                history.countOf(ledger.device()) != found.count()
                        ? null
                        : EntryChange.found(found.parent(), found.name(), found.deed(), found.found());
        };
    }

    private @Nullable EntryChange changeOf(Note.Changed note, EntryHistory history, LedgerReader reader)
            throws FsException {
        var file = note.now().file();
        var wasFile = resolve(note.was().file(), reader);
        var was = wasFile != null ? wasFile : note.was().other();
        var now = file != null ? file.resolve(reader) : note.now().other();
        var place = note.place();
        if (note.now().isNothing() && holdings.hasNodeLeft(place.entryFile())) {
            // It had hidden an entry of another kind, which has its name now.
            var hidden = holdings.at(place.parent(), place.name());
            if (hidden != null && !hidden.equals(NOTHING)) {
                return new EntryChange(
                        place.parent().directoryId(),
                        place.name().text(),
                        Deed.FOUND,
                        was,
                        hidden,
                        List.of(),
                        Map.of());
            }
        }
        // A temporary file that has come and gone.
        if (note.was().isNothing() && note.now().isNothing() && history.isEmpty()) {
            return null;
        }
        var between = new ArrayList<Long>();
        for (var passed : note.between()) {
            var known = passed.resolve(reader);
            // Every new file was empty at first.
            if (known.isRead() && known.version() != known.header()) {
                between.add(known.version());
            }
        }
        boolean takesAPlace = !note.was().isNothing() && !note.now().isNothing();
        var deed = switch (note.deed()) {
            case CREATED, CHANGED ->
                !takesAPlace || (note.deed() == Deed.CREATED && isSameFile(was, now)) ? Deed.CREATED : Deed.CHANGED;
            case MOVED_HERE -> {
                if (file != null && file.isNew()) {
                    yield takesAPlace ? Deed.CHANGED : Deed.CREATED;
                }
                yield takesAPlace ? Deed.MOVED_OVER : Deed.MOVED_HERE;
            }
            default -> note.deed();
        };
        return new EntryChange(
                place.parent().directoryId(),
                note.name(),
                deed,
                was,
                now,
                between,
                file == null ? Map.of() : file.rewrites());
    }

    private static boolean isSameFile(Holding was, Holding now) {
        return was instanceof Contents one && now instanceof Contents other && one.header() == other.header();
    }

    /** For what is written besides the notes, once those are. */
    synchronized void with(Step step) throws FsException {
        if (closed) {
            throw Errno.READ_ONLY.because("why.beingLocked");
        }
        flush(false);
        step.run(writer);
    }

    synchronized void close() {
        try {
            flush(true);
        } catch (FsException _) {
            // What is owed stays in the state folder.
        }
        closed = true;
        notes.tell(null);
    }
}
