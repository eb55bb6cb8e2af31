package app.coffer.format.tree;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.format.ledger.Deed;
import app.coffer.format.ledger.EntryHistory;
import app.coffer.format.ledger.EntryKey;
import app.coffer.format.ledger.Holding;
import app.coffer.format.ledger.Ledger;
import app.coffer.format.ledger.LedgerReader;
import app.coffer.format.ledger.Sightings;
import app.coffer.format.ledger.Verdict;
import app.coffer.fs.FileTree;
import app.coffer.fs.VaultRecords;
import app.coffer.storage.StoredFolder;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Walks the whole tree beside its records, one folder at a time, while the tree is in use. It holds one folder's names
 * and the differences, so its memory does not grow with the vault.
 */
final class Comparison {
    private final Ciphertext disk;
    private final Ledger ledger;
    private final Lookups lookups;
    private final ChangeNotes notes;
    private final OpenWriters writers;
    private final @Nullable Recorder recorder;
    private final Glances glances;
    private final Outcome outcome;
    private final VaultRecords.Observer observer;
    private final Sightings sightings;
    private final Differences differences;
    private final boolean complete;
    private final boolean adoptsUnrecorded;

    private final ArrayDeque<Visit> waiting = new ArrayDeque<>();
    private long unchangedBefore;
    private boolean sawAll = true;
    private boolean wasOvertaken;

    private record Visit(FolderNode folder, TreePath path) {}

    private record Shown(Name name, EntryFile entryFile) {}

    /** @param adoptsUnrecorded whether it makes the vault's first records, or reads what those left unread */
    Comparison(
            StoredRecords.Parts parts,
            Glances glances,
            Outcome outcome,
            VaultRecords.Observer observer,
            boolean adoptsUnrecorded) {
        disk = parts.disk();
        ledger = parts.ledger();
        lookups = parts.lookups();
        notes = parts.notes();
        writers = parts.writers();
        recorder = parts.recorder();
        this.glances = glances;
        this.outcome = outcome;
        this.observer = observer;
        this.adoptsUnrecorded = adoptsUnrecorded;
        sightings = ledger.sightings();
        differences = new Differences(parts, outcome, observer);
        complete = ledger.isComplete();
        unchangedBefore = Glances.changesFrom(Instant.now());
    }

    /** Returns whether it could look at every entry. */
    boolean run() throws FsException, CofferException {
        long folderMoves = notes.folderMoves();
        lookups.nodes().survey().fresh();
        try (var reader = ledger.reader()) {
            enter(lookups.nodes().root(), TreePath.ROOT);
            while (!waiting.isEmpty()) {
                visit(waiting.pop(), reader);
            }
            differences.finish(reader);
        }
        // A folder that was moved meanwhile may have been passed by.
        wasOvertaken |= notes.folderMoves() != folderMoves;
        sawAll &= !wasOvertaken;
        sightings.keep(sawAll ? unchangedBefore : ledger.unchangedBefore());
        return sawAll;
    }

    /** Whether the drive's own changes have kept it from some entries, which the next one will reach. */
    boolean wasOvertaken() {
        return wasOvertaken;
    }

    private void enter(FolderNode folder, TreePath path) {
        if (differences.reach(folder.hash(ledger.hashes()), path)) {
            waiting.push(new Visit(folder, path));
        }
    }

    private void visit(Visit visit, LedgerReader reader) throws FsException, CofferException {
        var folder = visit.folder;
        long rounds = rounds();
        var shown = new TreeMap<EntryKey, Shown>();
        var copies = new HashMap<EntryKey, List<Shown>>();
        if (!list(folder, shown, copies)) {
            return;
        }
        try (var content = disk.find(folder.content())) {
            var entries = new FolderEntries(visit, content, copies, rounds);
            for (var copy : copies.values().stream().flatMap(List::stream).toList()) {
                entries.count(
                        copy,
                        entries.glance(copy, ledger.noHistory(EntryKey.FIRST), false)
                                .holds());
            }
            var history = reader.firstIn(folder.hash(ledger.hashes()));
            while (history != null || !shown.isEmpty()) {
                observer.alive();
                int order = history == null
                        ? 1
                        : shown.isEmpty() ? -1 : history.key().compareTo(shown.firstKey());
                var entry = order < 0 ? null : shown.pollFirstEntry();
                if (history != null && order <= 0) {
                    entries.compare(entry == null ? null : entry.getValue(), history);
                    history = reader.after(history.key());
                } else if (entry != null) {
                    entries.compare(entry.getValue(), ledger.noHistory(entry.getKey()));
                }
            }
        }
    }

    private boolean list(FolderNode folder, Map<EntryKey, Shown> shown, Map<EntryKey, List<Shown>> copies) {
        try (var _ = FolderLock.toRead(folder)) {
            var scan = lookups.scan(folder);
            var entries = scan.entries();
            for (var item : scan.items()) {
                var entryFile = entries.get(item.name());
                if (entryFile == null || item.kind() == Kind.OTHER) {
                    continue;
                }
                var one = new Shown(item.name(), entryFile);
                if (scan.copies().containsKey(item.name())) {
                    var original = item.original() != null ? item.original() : item.name();
                    copies.computeIfAbsent(notes.keyOf(folder, original), _ -> new ArrayList<>())
                            .add(one);
                } else {
                    shown.put(notes.keyOf(folder, item.name()), one);
                }
            }
            if (!copies.isEmpty()) {
                folder.setCopies(scan.copies());
            }
            return !folder.isRemoved();
        } catch (FsException _) {
            sawAll &= folder.isRemoved();
            return false;
        }
    }

    private long rounds() {
        return recorder == null ? 0 : recorder.rounds();
    }

    private final class FolderEntries {
        private final Visit visit;
        private final @Nullable StoredFolder content;
        private final Map<EntryKey, List<Shown>> copies;
        private final long roundsAtListing;

        FolderEntries(Visit visit, @Nullable StoredFolder content, Map<EntryKey, List<Shown>> copies, long rounds) {
            this.visit = visit;
            this.content = content;
            this.copies = copies;
            roundsAtListing = rounds;
        }

        Glances.Glance glance(@Nullable Shown entry, EntryHistory history, boolean wantsVersion) {
            if (entry == null) {
                return Glances.Glance.NOTHING;
            }
            var entryFile = entry.entryFile;
            try {
                if (entryFile.kind() != Kind.FOLDER) {
                    var holder = entryFile.folder().equals(visit.folder.content()) ? content : null;
                    return glances.at(holder, entryFile, history, wantsVersion);
                }
                Lookups.Found found;
                try (var _ = FolderLock.toRead(visit.folder)) {
                    found = lookups.find(visit.folder, entry.name);
                }
                if (found != null && found.node() instanceof FolderNode child) {
                    enter(child, visit.path.resolve(entry.name));
                    return new Glances.Glance(
                            new Holding.Folder(child.directoryId()),
                            found.stat().changed(),
                            true);
                }
                return found == null || found.stat().size() == 0 ? Glances.Glance.NOTHING : Glances.Glance.FAILED;
            } catch (FsException e) {
                return e.is(Errno.NOT_FOUND) ? Glances.Glance.NOTHING : Glances.Glance.FAILED;
            }
        }

        void count(Shown entry, @Nullable Holding holds) {
            if (holds instanceof Holding.Contents file && isCounted(entry.name)) {
                outcome.files++;
                outcome.bytes += file.link() || file.length() == 0
                        ? 0
                        : file.size() >= 0 ? file.size() : disk.sizes().cleartext(file.length());
            }
        }

        private boolean isCounted(Name name) {
            return !FileTree.isInTrash(visit.path.isRoot() ? visit.path.resolve(name) : visit.path);
        }

        void compare(@Nullable Shown entry, EntryHistory history) throws FsException, CofferException {
            var glance = glance(entry, history, complete || adoptsUnrecorded);
            var holds = glance.holds();
            if (entry != null) {
                count(entry, holds);
            }
            int counted = holds instanceof Holding.Contents && entry != null && isCounted(entry.name) ? 1 : 0;
            if (holds == null) {
                sawAll = false;
                return;
            }
            boolean owed =
                    !history.isEmpty() && ledger.intents().isOwed(history.key().entry());
            var matching = history.matching(holds);
            if (matching.isEmpty()) {
                if (!history.isEmpty() || !(holds instanceof Holding.Nothing)) {
                    differs(entry, history, glance, holds, counted);
                }
                return;
            }
            boolean exact = !(holds instanceof Holding.Contents file)
                    || (file.isRead()
                            && matching.stream()
                                    .anyMatch(one -> one.holds() instanceof Holding.Contents known && known.isRead()));
            outcome.matching += exact ? counted : 0;
            outcome.unread += exact ? 0 : counted;
            if (owed && !(holds instanceof Holding.Contents file && !file.link()) && !isChanging(history.key())) {
                // It may have been made anew just so, which outlives another device's deletion.
                adopt(Name.of(history.records().getFirst().name()), history, holds);
            }
            if (exact) {
                // A folder's entry that this device has made says nothing of one that another has.
                boolean telling =
                        holds instanceof Holding.Contents || matching.stream().noneMatch(history::isSeen);
                matching.stream()
                        .filter(one -> telling
                                && one.holds().isExactly(holds)
                                && !history.isSeen(one)
                                && !notes.isPending(history.key()))
                        .forEach(sightings::add);
            } else if (!glance.read()) {
                holdBack(glance);
            } else if (adoptsUnrecorded && entry != null && !isChanging(history.key())) {
                adopt(entry.name, history, holds);
            }
        }

        private void differs(
                @Nullable Shown entry, EntryHistory history, Glances.Glance glance, Holding holds, int counted)
                throws FsException, CofferException {
            if (isChanging(history.key())) {
                // It may only seem to be, in a folder that took long to go through.
                wasOvertaken |= recorder != null && recorder.hasForgotten(roundsAtListing);
                return;
            }
            if (history.isEmpty() && !complete && entry != null) {
                outcome.unrecorded += counted;
                if (adoptsUnrecorded) {
                    adopt(entry.name, history, holds);
                }
                return;
            }
            Verdict verdict;
            try {
                verdict = history.judge(holds, glances.closerLook(entry == null ? null : entry.entryFile, holds));
            } catch (FsException _) {
                sawAll = false;
                return;
            }
            // Another version has won a conflict, which has a notice of its own.
            if (verdict == null || isInACopy(history)) {
                return;
            }
            if (holds instanceof Holding.Contents file && history.hasSeenLength(file.length())) {
                holdBack(glance);
            }
            var name = entry != null
                    ? entry.name
                    : Name.of(history.records().getFirst().name());
            var changed = entry != null || content == null ? glance.changed() : changeOf(content);
            var one = differences.of(
                    verdict.flaw(),
                    visit.path.resolve(name),
                    visit.folder.directoryId(),
                    entry == null ? null : entry.entryFile.path(),
                    holds,
                    verdict,
                    history,
                    changed);
            if (one.ownDoing() && entry != null) {
                // The crash has taken these records too.
                lookups.nodes().records().noteIfLong(new Place(visit.folder, name, entry.entryFile));
                lookups.nodes().records().noteWayTo(visit.folder);
            }
            differences.add(one);
        }

        /** A change that is under way has been noted once its folder's lock is free. */
        private boolean isChanging(EntryKey key) {
            FolderLock.toRead(visit.folder).close();
            // In the order in which a change moves, so that none is missed.
            return recorder != null
                    && (writers.placesBeingWritten().stream()
                                    .anyMatch(place -> notes.keyOf(place).equals(key))
                            || notes.isPending(key)
                            || recorder.hasRecordedSince(roundsAtListing, key));
        }

        private boolean isInACopy(EntryHistory history) {
            return copies.getOrDefault(history.key(), List.of()).stream().anyMatch(copy -> {
                var holds = glance(copy, history, true).holds();
                return holds == null || !history.matching(holds).isEmpty();
            });
        }

        private void adopt(Name name, EntryHistory history, Holding holds) throws FsException {
            var parent = visit.folder.directoryId();
            notes.adopt(
                    history.key(),
                    new Note.Adopted(parent, name.text(), holds, Deed.FOUND, history.countOf(ledger.device())));
            differences.adoptedOne();
        }
    }

    private static Instant changeOf(StoredFolder folder) throws FsException {
        var stat = folder.stat(StoredFolder.SELF);
        return stat == null ? Instant.EPOCH : stat.changed();
    }

    /** So that the next comparison reads it again. */
    private void holdBack(Glances.Glance glance) {
        unchangedBefore = Math.min(unchangedBefore, glance.changed().toEpochMilli());
    }
}
