package app.coffer.fs.trash;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.Sha256;
import app.coffer.fs.Access;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import app.coffer.fs.PathResolver;
import app.coffer.fs.trash.LogEntry.Operation;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the batches of all machines as one series of changes. It holds only those in memory that overlap in time. */
record History(FileTree tree, TrashFolder folder) {
    private static final int BLOCK = 32 * 1024;
    private static final int HASH_BYTES = 6;

    interface Reader {
        void accept(Logged change) throws FsException;
    }

    /** Hears of a batch that cannot be read in full. */
    interface Damage {
        /** Unless it {@code hidesFiles}, it is only the log, without which the kept files still come back. */
        void found(Batch batch, FsException failure, boolean hidesFiles);

        Damage IGNORED = (_, _, _) -> {};
    }

    private record Waiting(Logged change, long number) {}

    /** The oldest first. It leaves out the batches that were complete before {@code since}. */
    void replay(Instant since, Reader reader, Damage damage) throws FsException {
        var waiting = new PriorityQueue<>(
                Comparator.comparing((Waiting one) -> one.change.time()).thenComparingLong(Waiting::number));
        long count = 0;
        for (var batch : folder.batches()) {
            while (!waiting.isEmpty() && waiting.element().change.time().isBefore(batch.time())) {
                reader.accept(waiting.remove().change);
            }
            for (var change : batch.end().isBefore(since) ? List.<Logged>of() : read(batch, damage)) {
                waiting.add(new Waiting(change, count++));
            }
        }
        while (!waiting.isEmpty()) {
            reader.accept(waiting.remove().change);
        }
    }

    /** In no order, except among changes of the same time. */
    List<Logged> read(Batch batch, Damage damage) {
        var changes = new ArrayList<Logged>();
        try {
            var top = new Slot(batch.trash(), batch.name());
            switch (batch.form()) {
                case LOGGED -> readLogged(batch, changes, damage);
                case LOOSE -> readUnlogged(batch, top, changes);
                case MIRRORED -> readMirrored(batch, top, changes, damage);
            }
        } catch (FsException e) {
            report(batch, e, damage);
        }
        return changes;
    }

    private static void report(Batch batch, FsException failure, Damage damage) {
        // It may have been swept away meanwhile.
        if (!failure.is(Errno.NOT_FOUND)) {
            damage.found(batch, failure, true);
        }
    }

    private void readLogged(Batch batch, List<Logged> changes, Damage damage) throws FsException {
        var batchFolder = tree.lookup(batch.trash(), batch.name()).node();
        // The log comes first: a file is in its place before its line is.
        var entries = new ArrayList<LogEntry>();
        FsException unread = null;
        try {
            readLog(batchFolder, entries);
        } catch (FsException e) {
            unread = e;
        }
        var kept = new HashMap<Instant, Slot>();
        for (var item : tree.list(batchFolder).items()) {
            var name = item.kind() == Kind.FOLDER ? null : KeptName.parse(item.name());
            if (name != null) {
                kept.putIfAbsent(name.time(), new Slot(batchFolder, item.name()));
            }
        }
        if (unread != null && !(unread.is(Errno.NOT_FOUND) && kept.isEmpty())) {
            damage.found(batch, unread, false);
        }
        for (var entry : entries) {
            var slot = entry.keepsFile() ? kept.remove(entry.time()) : null;
            changes.add(new Logged(entry, KeptName.idOf(entry.time()), batch, slot));
        }
        for (var slot : kept.values()) {
            readUnlogged(batch, slot, changes);
        }
    }

    /** A log has one writer, so of its conflicted copies the longest has all. */
    private Entry logIn(Node batchFolder) throws FsException {
        Entry longest = null;
        for (var item : tree.list(batchFolder).items()) {
            var log = item.name().text().startsWith(LogCodec.FILE) ? tree.lookup(batchFolder, item.name()) : null;
            if (log != null
                    && (longest == null
                            || log.attributes().size() > longest.attributes().size())) {
                longest = log;
            }
        }
        if (longest == null) {
            throw new FsException(Errno.NOT_FOUND);
        }
        return longest;
    }

    private void readLog(Node batchFolder, List<LogEntry> entries) throws FsException {
        var file = logIn(batchFolder);
        var bytes = ByteBuffer.allocate(
                (int) Math.min(LogCodec.MOST_BYTES, file.attributes().size()));
        boolean isWhole;
        try (var log = tree.open(file.node(), Access.READ, false)) {
            // In pieces, since a power cut may have damaged the last.
            for (int count = 1; count > 0 && bytes.hasRemaining(); bytes.position(bytes.position() + count)) {
                count = log.read(bytes.position(), bytes.slice().limit(Math.min(BLOCK, bytes.remaining())));
            }
        } finally {
            isWhole = LogCodec.decode(bytes.flip(), entries::add);
        }
        // A kill, or a sync of a log that is being written, cuts it between two chunks.
        if (!isWhole && (bytes.limit() % BLOCK != 0 || bytes.limit() == LogCodec.MOST_BYTES)) {
            throw new FsException(Errno.DAMAGED);
        }
    }

    private void readUnlogged(Batch batch, Slot slot, List<Logged> changes) throws FsException {
        var name = KeptName.parse(slot.name());
        var file = tree.find(slot.folder(), slot.name());
        if (name != null && file != null && !isLeftover(slot, name, file)) {
            var type = name.replaced() ? Operation.REPLACED : Operation.REMOVED;
            var entry = LogEntry.ofFile(type, name.time(), name.path(), file.attributes());
            changes.add(new Logged(entry, KeptName.idOf(name.time()), batch, slot));
        }
    }

    /** Whether it is a second name of the file itself, whose replacement a crash cut short. */
    private boolean isLeftover(Slot slot, KeptName name, Entry kept) {
        try {
            // One with a cut name has its line written out at once.
            return name.replaced()
                    && kept.attributes().links() > 1
                    && (KeptName.isCut(slot.name())
                            || new PathResolver(tree).entry(name.path()).node().equals(kept.node()));
        } catch (FsException _) {
            return false;
        }
    }

    /** Those of a batch's files with several names that are only what a crash has left. */
    List<Slot> leftoversAmong(List<Slot> linked, Batch batch) {
        var isUnsure = new AtomicBoolean();
        var known =
                read(batch, (_, e, hidesFiles) -> isUnsure.compareAndSet(false, hidesFiles || e.is(Errno.DAMAGED)))
                        .stream()
                        .map(Logged::slot)
                        .filter(Objects::nonNull)
                        .map(Slot::name)
                        .collect(Collectors.toSet());
        return isUnsure.get()
                ? List.of()
                : linked.stream().filter(slot -> !known.contains(slot.name())).toList();
    }

    /** Each folder counts as removed, after what it holds. */
    private void readMirrored(Batch batch, Slot top, List<Logged> changes, Damage damage) {
        var found = new ArrayList<Logged>();
        folder.walk(
                top,
                (slot, entry, path) -> {
                    if (!path.isRoot() && !FileTree.isInTrash(path)) {
                        var change = entry.node().kind() == Kind.FOLDER
                                ? LogEntry.ofFolder(batch.time(), path, Metadata.of(tree, entry))
                                : LogEntry.ofFile(Operation.REMOVED, batch.time(), path, entry.attributes());
                        found.add(new Logged(change, idOf(batch.name() + "/" + path), batch, slot));
                    }
                },
                failure -> report(batch, failure, damage));
        changes.addAll(found.reversed());
    }

    /** For what has no time of its own to be known by. */
    static String idOf(String place) {
        return HexFormat.of().formatHex(Sha256.of(place.getBytes(UTF_8)), 0, HASH_BYTES);
    }

    /** What a complete batch says that it took. Null if it does not say. */
    BatchSizes.@Nullable Count sumOf(Batch batch) {
        try {
            var holder = tree.lookup(batch.trash(), batch.name());
            var file = tree.lookup(holder.node(), Name.of(LogCodec.FILE));
            var sealed = file.attributes().modified();
            // A log that a sync has brought was changed after the time that it was given.
            boolean isUntouched = holder.attributes().changed().isBefore(sealed)
                    && file.attributes().changed().equals(sealed);
            try (var log = tree.open(file.node(), Access.READ, false)) {
                var tail = ByteBuffer.allocate(LogCodec.SUM_BYTES);
                log.read(Math.max(0, file.attributes().size() - LogCodec.SUM_BYTES), tail);
                long sum = LogCodec.sumIn(tail.flip());
                var basis = isUntouched ? BatchSizes.Basis.UNTOUCHED_SUM : BatchSizes.Basis.SUM;
                return sum < 0 ? null : new BatchSizes.Count(sum, basis);
            }
        } catch (FsException _) {
            return null;
        }
    }
}
