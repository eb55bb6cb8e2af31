package app.coffer.drive.kernel;

import app.coffer.api.CofferException;
import app.coffer.api.DriveOptions;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Reason;
import app.coffer.api.Via;
import app.coffer.drive.Drive;
import app.coffer.drive.FuseOptions;
import app.coffer.drive.MountPoints;
import app.coffer.drive.MountedDrive;
import app.coffer.drive.Unmounting;
import app.coffer.fs.FileTree;
import app.coffer.os.Log;
import app.coffer.os.process.Programs;
import app.coffer.os.syscalls.Libc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A drive through the kernel's FUSE protocol. */
public final class NativeDrive {
    private static final Duration START_LIMIT = Duration.ofSeconds(30);

    /** A change from outside is taken back within two of these. */
    private static final Duration TAKE_BACK_PAUSE = Duration.ofMillis(300);

    private static final Executor WALKERS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("walk").factory());

    private NativeDrive() {}

    /** Returns {@code fusermount3}, and fails with {@code NO_DRIVER} if this machine cannot have such a drive. */
    public static Path requireAvailable() throws CofferException {
        if (!Libc.isAvailable()) {
            throw Reason.NO_DRIVER.because("fuse.notNative");
        }
        FuseOptions.requireDevice();
        var program = Programs.find("fusermount3", "fusermount");
        if (program == null) {
            throw Reason.NO_DRIVER.because("fuse.noFusermount");
        }
        return program;
    }

    private static void keepHonest(Leases leases, CompletableFuture<?> ended, Log log) {
        var recalls = leases.recalls();
        if (recalls == null) {
            return;
        }
        Thread.ofPlatform().daemon().name("leases").start(() -> {
            while (!ended.isDone()) {
                try {
                    recalls.takeBackAfter(() -> LockSupport.parkNanos(TAKE_BACK_PAUSE.toNanos()));
                } catch (RuntimeException e) {
                    log.failure("following changes from outside", e);
                    LockSupport.parkNanos(TAKE_BACK_PAUSE.toNanos());
                }
            }
            leases.close();
        });
    }

    /** Returns once the drive answers. */
    public static Drive mount(FileTree tree, Path mountPoint, DriveOptions options, Log log) throws CofferException {
        var program = requireAvailable();
        MountPoints.prepare(mountPoint);
        var all = new ArrayList<>(FuseOptions.LINUX_NAMES);
        all.addAll(FuseOptions.chosen(options));
        // With it fusermount3 would never return. SidebarDrive does what it asks.
        all.removeIf(FuseOptions.AUTO_UNMOUNT::equals);
        try (var _ = MountPoints.sealer(mountPoint)) {
            var device = Fusermount.mount(program, mountPoint, String.join(",", all));
            var leases = new Leases(tree, device, System::nanoTime);
            var workers = new Workers(device, new Dispatcher(tree, leases, WALKERS, log));
            keepHonest(leases, workers.ended(), log);
            if (!workers.start()
                    .completeOnTimeout(false, START_LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join()) {
                device.disconnect();
                MountPoints.clearDead(mountPoint);
                throw Errno.NOT_SUPPORTED.because("why.oldKernel");
            }
            return new MountedDrive(Via.NATIVE, mountPoint, FuseOptions.remarks(options), workers.ended(), force -> {
                if (!workers.ended().isDone()) {
                    Unmounting.unmount(mountPoint, force);
                }
                device.disconnect();
                workers.finishAnswered();
            });
        } catch (FsException e) {
            throw FuseOptions.couldNotMount(mountPoint, options, ": " + e.getMessage());
        }
    }
}
