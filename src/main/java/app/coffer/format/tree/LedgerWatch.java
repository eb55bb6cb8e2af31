package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.format.ledger.EntryKey;
import app.coffer.format.ledger.LedgerReader;
import app.coffer.fs.VaultRecords.Depth;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decides when a daemon compares its vault with the records unasked: after the unlock, when records arrive, when a file
 * that a program opens differs, and again while something is awaited. It rests far longer than it works.
 */
final class LedgerWatch {
    /** The first programs that use the drive come first. */
    private static final Duration AFTER_UNLOCK = Duration.ofSeconds(3);

    /** For how long a busy drive may put off a comparison that nobody is waiting for. */
    private static final Duration WHILE_BUSY = Duration.ofSeconds(30);

    private static final Duration SHORTEST_REST = Duration.ofSeconds(2);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    private static final Duration WATCHED_FOR = Duration.ofSeconds(10);

    /** Phones change files without a record. */
    private static final Duration WHILE_WATCHED = Duration.ofSeconds(20);

    private static final int REST_FACTOR = 50;
    private static final int URGENT_REST_FACTOR = 3;
    private static final int MOST_SUSPECTS = 10_000;

    private final StoredRecords records;
    private final Ciphertext disk;
    private final long startedMillis;
    private final Set<EntryKey> suspects = ConcurrentHashMap.newKeySet();
    private volatile boolean urgent;
    private volatile long askedMillis = Long.MIN_VALUE / 2;

    // These belong to the thread that compares.
    private long arrivals = -1;
    private long rounds;
    private long retired;
    private long idleMillis;
    private long endedMillis;
    private long tookMillis;
    private long pausedMillis;
    private long waitMillis;

    LedgerWatch(StoredRecords records, Ciphertext disk) {
        this.records = records;
        this.disk = disk;
        startedMillis = disk.clock().millis();
        idleMillis = startedMillis;
    }

    /** Someone is looking at the outcome. */
    void asked() {
        askedMillis = disk.clock().millis();
    }

    /**
     * Compares, if that is due. It may take long.
     *
     * @param giveWay waits for a moment if the drive has become busy
     */
    void compareIfDue(boolean isDriveBusy, Runnable giveWay) throws FsException {
        var parts = records.parts();
        boolean watched = since(askedMillis) < WATCHED_FOR.toMillis();
        boolean first = arrivals < 0;
        idleMillis = isDriveBusy ? idleMillis : disk.clock().millis();
        boolean isEarly = first && since(startedMillis) < AFTER_UNLOCK.toMillis();
        boolean givesWay = isDriveBusy && since(idleMillis) < WHILE_BUSY.toMillis();
        if ((isEarly || givesWay) && !watched && !urgent) {
            return;
        }
        parts.ledger().refresh(true);
        long rest = Math.max(SHORTEST_REST.toMillis(), tookMillis * (urgent ? URGENT_REST_FACTOR : REST_FACTOR));
        long roundsNow = roundsNow();
        boolean news = urgent
                || parts.ledger().arrivals() != arrivals
                || parts.ledger().devices().retired() != retired
                || (watched && roundsNow != rounds);
        boolean due = news
                || records.hasWorkLeft()
                || (watched && since(endedMillis) >= WHILE_WATCHED.toMillis())
                || (records.hasDifferences() && (watched || since(endedMillis) >= waitMillis));
        // Without records, only the window wants the files counted.
        if (!due || (!first && since(endedMillis) < rest) || (parts.ledger().isEmpty() && !watched)) {
            return;
        }
        boolean mayPause = !urgent;
        urgent = false;
        pausedMillis = 0;
        arrivals = parts.ledger().arrivals();
        rounds = roundsNow;
        retired = parts.ledger().devices().retired();
        long start = disk.clock().millis();
        try {
            var looked = Set.copyOf(suspects);
            records.compareQuietly(looked, mayPause ? () -> pause(giveWay) : () -> {});
            suspects.removeAll(looked);
        } finally {
            tookMillis = Math.max(0, since(start) - pausedMillis);
            endedMillis = disk.clock().millis();
            waitMillis = news || records.hasMadeProgress() ? rest : Math.min(2 * waitMillis, LONGEST_WAIT.toMillis());
        }
    }

    /** Not once the drive's changes are being recorded: a comparison can allow for only a few rounds of those. */
    private void pause(Runnable giveWay) {
        long start = disk.clock().millis();
        if (!urgent
                && rounds == roundsNow()
                && since(idleMillis) < WHILE_BUSY.toMillis()
                && since(askedMillis) >= WATCHED_FOR.toMillis()) {
            giveWay.run();
            pausedMillis += since(start);
        }
    }

    private long roundsNow() {
        var recorder = records.parts().recorder();
        return recorder == null ? 0 : recorder.rounds();
    }

    /** Has the next comparison come soon if one of these files is not what its records say. */
    void lookAt(Iterable<Opens.Open> opens) throws FsException {
        var parts = records.parts();
        var ledger = parts.ledger();
        var sorted = new TreeMap<EntryKey, Opens.Open>();
        for (var open : opens) {
            var place = Glances.changeOf(open.stat()).toEpochMilli() < ledger.unchangedBefore()
                    ? null
                    : open.node().place();
            if (place != null) {
                sorted.put(parts.notes().keyOf(place), open);
            }
        }
        if (!sorted.isEmpty()) {
            ledger.load();
            try (var reader = ledger.reader()) {
                for (var open : sorted.entrySet()) {
                    if (isSuspect(open, reader) && suspects.size() < MOST_SUSPECTS) {
                        suspects.add(open.getKey());
                        urgent = true;
                    }
                }
            }
        }
    }

    private boolean isSuspect(Map.Entry<EntryKey, Opens.Open> open, LedgerReader reader) throws FsException {
        var key = open.getKey();
        var parts = records.parts();
        var place = open.getValue().node().place();
        var history = reader.at(key);
        if (place == null || history.isEmpty() || parts.notes().isPending(key) || records.isKnownToDiffer(key)) {
            return false;
        }
        var stat = open.getValue().stat();
        long changed = Glances.changeOf(stat).toEpochMilli();
        if (history.recognise(Fingerprints.unread(place.entryFile(), stat)) != null
                && history.heads().stream()
                        .allMatch(head -> head.device() == parts.ledger().device() && changed <= head.millis())) {
            return false;
        }
        if (parts.writers().placesBeingWritten().contains(place)) {
            return false;
        }
        try {
            var holds = new Glances(parts.holdings(), Depth.OPENED, 0, Set.of())
                    .at(null, place.entryFile(), history, true)
                    .holds();
            return holds != null && history.matching(holds).isEmpty();
        } catch (FsException _) {
            return false;
        }
    }

    private long since(long millis) {
        return Math.abs(disk.clock().millis() - millis);
    }
}
