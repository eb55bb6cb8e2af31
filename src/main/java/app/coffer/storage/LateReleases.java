package app.coffer.storage;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import app.coffer.api.Errno;
import app.coffer.os.syscalls.Libc;
import app.coffer.os.syscalls.NativeCall;
import app.coffer.os.syscalls.Syscall;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets ext4 free a deleted file's blocks on other threads. The name goes at once; freeing the blocks, which may wait
 * for the device, is most of a deletion's time, and happens when the last descriptor is closed.
 */
final class LateReleases {
    private static final long EXT4 = 0xef53;

    private static final int THREADS = 4;
    private static final int MOST = 256;
    private static final int BATCH = 16;
    private static final long DELAY_MILLIS = 20;

    private static final Semaphore ROOM = new Semaphore(MOST, true);
    private static final Queue<Integer> WAITING = new ConcurrentLinkedQueue<>();
    private static final AtomicInteger UNCLAIMED = new AtomicInteger();
    private static final ScheduledExecutorService CLOSERS = Executors.newScheduledThreadPool(
            THREADS, Thread.ofPlatform().daemon().name("release").factory());

    private LateReleases() {}

    /** As {@code unlinkat}. Other disks are left alone: a network share keeps an open file under a hidden name. */
    static long unlink(NativeCall call, int folder, long name, int flags) {
        var statfs = call.memory(LinuxFolder.STATFS_BYTES);
        boolean suits = call.call(Syscall.FSTATFS, folder, statfs.address()) == 0 && statfs.get(JAVA_LONG, 0) == EXT4;
        long held = suits
                ? call.call(Syscall.OPENAT, folder, name, Libc.O_PATH | Libc.O_NOFOLLOW | Libc.O_CLOEXEC, 0, 0)
                : -1;
        long result = call.call(Syscall.UNLINKAT, folder, name, flags, 0, 0);
        if (held >= 0) {
            release((int) held);
        }
        return result;
    }

    private static void release(int descriptor) {
        ROOM.acquireUninterruptibly();
        WAITING.add(descriptor);
        // Waking a thread costs as much as a deletion, so one is woken for many.
        int unclaimed = UNCLAIMED.incrementAndGet();
        if (unclaimed == 1 || unclaimed % BATCH == 0) {
            var _ = CLOSERS.schedule(
                    LateReleases::closeWaiting, unclaimed == 1 ? DELAY_MILLIS : 0, TimeUnit.MILLISECONDS);
        }
    }

    private static void closeWaiting() {
        UNCLAIMED.set(0);
        try (var call = NativeCall.begin()) {
            for (var descriptor = WAITING.poll(); descriptor != null; descriptor = WAITING.poll()) {
                call.call(Syscall.CLOSE, descriptor, 0);
                ROOM.release();
            }
        }
    }

    /** Whether a call with this result failed for lack of room that is free now. */
    static boolean madeRoom(long result) {
        return result == -Libc.numberOf(Errno.NO_SPACE) && finish();
    }

    /** Waits until the room of all that was deleted is free. Returns false if it was already. */
    static boolean finish() {
        if (ROOM.availablePermits() == MOST) {
            return false;
        }
        closeWaiting();
        ROOM.acquireUninterruptibly(MOST);
        ROOM.release(MOST);
        return true;
    }
}
