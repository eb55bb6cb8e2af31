package app.coffer.drive.kernel;

import app.coffer.drive.PosixRequests;
import app.coffer.os.syscalls.Libc;
import app.coffer.os.syscalls.NativeCall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that take requests from the device and answer them.
 *
 * <p>Most of a small request's time goes to waking threads. So as a rule one worker does everything, and keeps asking
 * for a moment after each answer, since the next request is usually on its way. Another is woken only for work that is
 * long by nature, when requests queue up, or when a watchdog sees that all are stuck, as on a stalled download.
 */
final class Workers {
    private static final int MOST = 128;
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int LARGE = 64 * 1024;
    private static final int QUEUE_LENGTH_FOR_HELP = 16;
    private static final Duration RETIRE_AFTER = Duration.ofSeconds(10);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(2);
    private static final int QUIET_WATCHES = 50;
    private static final Duration INTERRUPT_GRACE = Duration.ofSeconds(1);

    private final Device device;
    private final Dispatcher dispatcher;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final AtomicInteger workers = new AtomicInteger();
    private final AtomicInteger listening = new AtomicInteger();
    private final AtomicInteger busy = new AtomicInteger();
    private final AtomicLong taken = new AtomicLong();
    private final SynchronousQueue<Boolean> wakeUps = new SynchronousQueue<>();
    private final Set<Long> opening = ConcurrentHashMap.newKeySet();
    private final Thread watchdog =
            Thread.ofPlatform().daemon().name("fuse-watchdog").unstarted(this::watch);
    private volatile boolean watchdogSleeps;

    /** A worker holds a permit while it is still at work on a request that it has answered. */
    private final Semaphore afterAnswers = new Semaphore(MOST);

    Workers(Device device, Dispatcher dispatcher) {
        this.device = device;
        this.dispatcher = dispatcher;
    }

    /** Completes with true once the kernel has been answered, and with false if the mount ended before. */
    CompletableFuture<Boolean> start() {
        watchdog.start();
        recruit();
        return started;
    }

    CompletableFuture<?> ended() {
        return ended;
    }

    /** For after the unmount: the kernel waits for no request that it has an answer to. */
    void finishAnswered() {
        afterAnswers.acquireUninterruptibly(MOST);
        afterAnswers.release(MOST);
    }

    private void recruit() {
        if (listening.get() > 0 || wakeUps.offer(true)) {
            return;
        }
        if (workers.incrementAndGet() > MOST) {
            workers.decrementAndGet();
            return;
        }
        Thread.ofPlatform().daemon().name("fuse").start(() -> {
            try (var arena = Arena.ofConfined();
                    var call = NativeCall.begin()) {
                new Worker(arena, call).run();
            } finally {
                workers.decrementAndGet();
            }
        });
    }

    private void watch() {
        long seen = -1;
        int quiet = 0;
        while (!ended.isDone()) {
            LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
            long now = taken.get();
            if (now != seen) {
                seen = now;
                quiet = 0;
            } else if (listening.get() == 0) {
                recruit();
            } else if (++quiet >= QUIET_WATCHES) {
                watchdogSleeps = true;
                if (taken.get() == seen && listening.get() > 0) {
                    LockSupport.park();
                }
                watchdogSleeps = false;
            }
        }
    }

    /** Lets a program be killed while its open waits for a download. A quick open is left to finish. */
    private void interrupt(long unique) {
        CompletableFuture.delayedExecutor(INTERRUPT_GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    if (opening.contains(unique)) {
                        device.sendError(unique, Libc.EINTR);
                    }
                });
    }

    private final class Worker {
        private final NativeCall call;
        private final MemorySegment in;
        private final MemorySegment out;
        private final Request request;
        private final Reply reply;

        /** How many requests in a row were waiting already. */
        private int queued;

        private final Spinning spinning = new Spinning();
        private final Runnable succeed = this::succeed;
        private boolean isAnsweredEarly;

        Worker(Arena arena, NativeCall call) {
            this.call = call;
            in = arena.allocate(Request.BUFFER_BYTES, Long.BYTES);
            out = arena.allocate(Reply.BUFFER_BYTES, Long.BYTES);
            request = new Request(in.asByteBuffer());
            reply = new Reply(out.asByteBuffer());
        }

        void run() {
            while (true) {
                int length = next();
                if (length == Device.ENDED) {
                    started.complete(false);
                    ended.complete(true);
                    LockSupport.unpark(watchdog);
                    return;
                }
                if (length != Device.NOTHING_YET) {
                    request.received(length);
                    serve();
                } else if (!isWoken()) {
                    return;
                }
            }
        }

        /** Gives up at once if another worker is listening. */
        private int next() {
            boolean alone = listening.getAndIncrement() == 0;
            try {
                int length = device.receive(call, in);
                queued = length == Device.NOTHING_YET ? 0 : queued + 1;
                if (alone && length == Device.NOTHING_YET && spinning.isWorthAsking()) {
                    length = keepAsking();
                }
                while (alone && length == Device.NOTHING_YET) {
                    device.await();
                    length = device.receive(call, in);
                }
                return length;
            } finally {
                listening.decrementAndGet();
            }
        }

        private int keepAsking() {
            long deadline = System.nanoTime() + Spinning.NANOS;
            int length;
            do {
                length = device.receive(call, in);
            } while (length == Device.NOTHING_YET && System.nanoTime() - deadline < 0);
            spinning.asked(length != Device.NOTHING_YET);
            return length;
        }

        private boolean isWoken() {
            // The listener may have taken a request just now; then the watchdog finds that nobody listens.
            try {
                return wakeUps.poll(RETIRE_AFTER.toSeconds(), TimeUnit.SECONDS) != null;
            } catch (InterruptedException _) {
                return false;
            }
        }

        private void serve() {
            taken.incrementAndGet();
            if (watchdogSleeps) {
                LockSupport.unpark(watchdog);
            }
            var opcode = request.opcode();
            if ((opcode == Opcode.READ || opcode == Opcode.WRITE) && request.intAt(16) >= LARGE) {
                spinning.leaveCoreFree();
            }
            int running = busy.incrementAndGet();
            if (opcode == Opcode.FSYNC || (running < CORES && isWorthSharing())) {
                recruit();
            }
            try {
                answer(opcode);
            } finally {
                busy.decrementAndGet();
            }
        }

        private boolean isWorthSharing() {
            // A program and its worker keep two cores busy by themselves.
            return CORES > 2 && queued > QUEUE_LENGTH_FOR_HELP;
        }

        private void succeed() {
            afterAnswers.acquireUninterruptibly();
            isAnsweredEarly = true;
            var _ = device.send(call, out, reply.finish(request.unique(), 0));
        }

        private void answer(Opcode opcode) {
            boolean mayStall = opcode == Opcode.OPEN && !PosixRequests.truncates(request.intAt(0));
            if (mayStall) {
                opening.add(request.unique());
            } else if (opcode == Opcode.INTERRUPT) {
                interrupt(request.longAt(0));
            }
            int length = dispatcher.answer(request, reply, succeed);
            if (isAnsweredEarly) {
                isAnsweredEarly = false;
                afterAnswers.release();
                return;
            }
            if (mayStall) {
                opening.remove(request.unique());
            }
            boolean succeeded = length > Reply.HEADER_BYTES;
            if (!opcode.isOneWay() && !device.send(call, out, length) && mayStall && succeeded) {
                dispatcher.takeBackOpen(reply);
            }
            if (opcode == Opcode.INIT) {
                started.complete(succeeded);
            }
        }
    }
}
