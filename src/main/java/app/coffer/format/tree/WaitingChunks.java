package app.coffer.format.tree;

import app.coffer.api.FsException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The sealed chunks of one file that wait for the undo log, by their offsets. One batch of them may be stored on another
 * core while the next is gathered. What cannot be stored goes on waiting.
 *
 * <p>The file's lock guards all of it. Until {@link #settle}, nothing else may change the stored file.
 */
final class WaitingChunks {
    private static final int BATCH = GatheredChunks.MOST / 2;

    private final GatheredChunks memory;
    private final TreeMap<Long, byte[]> gathered = new TreeMap<>();
    private final SpareCores cores = new SpareCores();
    private volatile boolean hasAny;
    private boolean hasFailed;
    private @Nullable Batch underWay;

    interface Store {
        /** Takes each chunk out of the map once it is stored. */
        void store(NavigableMap<Long, byte[]> chunks) throws FsException;
    }

    /** Readers need all of its chunks until it is settled, since they may have read one that was half written. */
    private record Batch(NavigableMap<Long, byte[]> all, Map<Long, byte[]> left, CompletableFuture<?> done) {}

    WaitingChunks(GatheredChunks memory) {
        this.memory = memory;
    }

    /** Anyone may ask. */
    boolean hasAny() {
        return hasAny;
    }

    /** Whether a batch is being stored, and more can be gathered meanwhile. */
    boolean hasRoomBesideBatch() {
        return underWay != null && !underWay.done.isDone() && gathered.size() < BATCH && !memory.isFull();
    }

    /** Starts to store a full batch. It waits for the disk if there is no room, or the last batch has failed. */
    void makeRoom(Store store) throws FsException {
        if (underWay != null) {
            return;
        }
        if (memory.isFull() || hasFailed) {
            storeAll(store);
        } else if (gathered.size() >= BATCH) {
            var left = new TreeMap<>(gathered);
            var done = cores.start(() -> tryToStore(store, left)).exceptionally(_ -> false);
            underWay = new Batch(new TreeMap<>(gathered), left, done);
            gathered.clear();
        }
    }

    /** The second try, on the writer's own thread, says what is wrong. */
    private static boolean tryToStore(Store store, NavigableMap<Long, byte[]> chunks) {
        try {
            store.store(chunks);
            return true;
        } catch (FsException _) {
            return false;
        }
    }

    void add(long offset, byte[] sealed, int from, int length) {
        var outdated = gathered.put(offset, memory.copyOf(sealed, from, length));
        if (outdated != null) {
            memory.giveBack(outdated);
        }
        hasAny = true;
    }

    void storeAll(Store store) throws FsException {
        settle();
        if (!gathered.isEmpty()) {
            var all = new TreeMap<>(gathered);
            var left = new TreeMap<>(gathered);
            gathered.clear();
            try {
                store.store(left);
            } finally {
                takeBack(all, left);
            }
        }
    }

    /** Waits until nothing is under way. */
    void settle() {
        var batch = underWay;
        if (batch != null) {
            cores.await(batch.done);
            underWay = null;
            takeBack(batch.all, batch.left);
        }
    }

    private void takeBack(Map<Long, byte[]> all, Map<Long, byte[]> left) {
        all.forEach((offset, chunk) -> {
            if (!left.containsKey(offset) || gathered.putIfAbsent(offset, chunk) != null) {
                memory.giveBack(chunk);
            }
        });
        hasFailed = !left.isEmpty();
        hasAny = !gathered.isEmpty();
    }

    void forgetFrom(long offset) {
        settle();
        var unwanted = gathered.tailMap(offset);
        unwanted.values().forEach(memory::giveBack);
        unwanted.clear();
        hasAny = !gathered.isEmpty();
    }

    /** Lays them over ciphertext that has just been read from {@code start} on. */
    void overlay(long start, byte[] sealed, int count) {
        if (underWay != null) {
            overlay(underWay.all, start, sealed, count);
        }
        if (hasAny) {
            overlay(gathered, start, sealed, count);
        }
    }

    private static void overlay(NavigableMap<Long, byte[]> chunks, long start, byte[] sealed, int count) {
        chunks.subMap(start, start + count)
                .forEach((at, chunk) -> System.arraycopy(chunk, 0, sealed, (int) (at - start), chunk.length));
    }
}
