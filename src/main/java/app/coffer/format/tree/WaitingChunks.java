package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import java.util.NavigableMap;
import java.util.Optional;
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
    private @Nullable UnderWay underWay;

    /** A disk tells only once that a sync has failed, so the writer hears of this even if the second try succeeds. */
    private @Nullable FsException untold;

    interface Store {
        /** Takes each chunk out of the map once it is stored. */
        void store(NavigableMap<Long, byte[]> chunks) throws FsException;
    }

    /** Readers need all of its chunks until it is settled, since they may have read one that was half written. */
    private record Batch(NavigableMap<Long, byte[]> all, NavigableMap<Long, byte[]> left) {}

    private record UnderWay(Batch batch, CompletableFuture<Optional<FsException>> failure) {}

    WaitingChunks(GatheredChunks memory) {
        this.memory = memory;
    }

    /** Anyone may ask. */
    boolean hasAny() {
        return hasAny;
    }

    /** Whether a batch is being stored, and more can be gathered meanwhile. */
    boolean hasRoomBesideBatch() {
        return underWay != null && !underWay.failure.isDone() && gathered.size() < BATCH && !memory.isFull();
    }

    /** Starts to store a full batch. It waits for the disk if there is no room, or the last batch has failed. */
    void makeRoom(Store store) throws FsException {
        if (underWay != null) {
            return;
        }
        if (memory.isFull() || untold != null) {
            storeAll(store);
        } else if (gathered.size() >= BATCH) {
            var batch = takeGathered();
            var failure = cores.start(() -> failureOf(store, batch.left))
                    .exceptionally(_ -> Optional.of(new FsException(Errno.IO)));
            underWay = new UnderWay(batch, failure);
        }
    }

    private Batch takeGathered() {
        var batch = new Batch(new TreeMap<>(gathered), new TreeMap<>(gathered));
        gathered.clear();
        return batch;
    }

    private static Optional<FsException> failureOf(Store store, NavigableMap<Long, byte[]> chunks) {
        try {
            store.store(chunks);
            return Optional.empty();
        } catch (FsException e) {
            return Optional.of(e);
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
            var batch = takeGathered();
            try {
                store.store(batch.left);
            } catch (FsException e) {
                untold = null;
                throw e;
            } finally {
                takeBack(batch);
            }
        }
        var failure = untold;
        untold = null;
        hasAny = false;
        if (failure != null) {
            throw failure;
        }
    }

    /** Waits until nothing is under way. */
    void settle() {
        var started = underWay;
        if (started != null) {
            untold = cores.await(started.failure).orElse(null);
            underWay = null;
            takeBack(started.batch);
        }
    }

    private void takeBack(Batch batch) {
        batch.all.forEach((offset, chunk) -> {
            if (!batch.left.containsKey(offset) || gathered.putIfAbsent(offset, chunk) != null) {
                memory.giveBack(chunk);
            }
        });
        hasAny = !gathered.isEmpty() || untold != null;
    }

    void forgetFrom(long offset) {
        settle();
        while (!gathered.isEmpty() && gathered.lastKey() >= offset) {
            memory.giveBack(gathered.pollLastEntry().getValue());
        }
        hasAny = !gathered.isEmpty() || untold != null;
    }

    void discard() {
        settle();
        untold = null;
        forgetFrom(0);
    }

    /** Lays them over ciphertext that has just been read from {@code start} on. */
    void overlay(long start, byte[] sealed, int count) {
        if (underWay != null) {
            overlay(underWay.batch.all, start, sealed, count);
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
