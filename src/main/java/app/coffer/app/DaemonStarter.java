package app.coffer.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.control.BackupRequest;
import app.coffer.control.Connection;
import app.coffer.control.DriveStatus;
import app.coffer.control.Message;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.platform.Environment;
import app.coffer.tasks.JobEvent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Starts a daemon with the JVM and classes of this process, and hands it the password through a pipe. */
public final class DaemonStarter {
    /** The one argument that makes the executable a daemon. It is no part of the command line's contract. */
    public static final String ARGUMENT = "--serve-vault-from-pipe";

    private static final int MOST_ERROR_BYTES = 1024;

    private static volatile @Nullable Process latest;

    private final Environment environment;

    public DaemonStarter(Environment environment) {
        this.environment = environment;
    }

    /** Whether the last daemon that this process started is serving a drive. */
    public static boolean hasLeftOneRunning() {
        var daemon = latest;
        return daemon != null && daemon.isAlive();
    }

    /** Returns once the drive answers. An interrupt cancels it. */
    DriveStatus start(UnlockRequest request, Password password) throws CofferException {
        Process process;
        try {
            process = OwnJvm.forVault(environment, ARGUMENT, request.vault()).start();
        } catch (IOException e) {
            throw CofferException.couldNot("start the vault's daemon", e);
        }
        var answer = new FutureTask<>(() -> converse(process, request, password));
        Thread.ofPlatform().daemon().name("unlock").start(answer);
        try {
            var status = answer.get();
            latest = process;
            return status;
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new CofferException(Reason.CANCELLED, "Cancelled.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof CofferException failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        }
    }

    /** Has a process of its own do the backup. A listener that throws cancels it. */
    void backUp(BackupRequest request, Password password, JobEvent.Listener listener) throws CofferException {
        var secret = password.pack();
        try {
            OwnJvm.runJob(
                    OwnJvm.forVault(environment, ARGUMENT, request.folder()),
                    List.of(new Message(Message.Type.BACKUP, request.toJson(), ByteBuffer.wrap(secret))),
                    listener);
        } catch (IOException e) {
            throw new CofferException(
                    Reason.FAILED, "The backup broke off. Start it again, and it goes on from there.", e);
        } finally {
            Arrays.fill(secret, (byte) 0);
        }
    }

    private static DriveStatus converse(Process process, UnlockRequest request, Password password)
            throws CofferException, IOException {
        var secret = password.pack();
        try (var errors = process.getErrorStream();
                var daemon = new Connection(process.getInputStream(), process.getOutputStream())) {
            try {
                daemon.send(new Message(
                        Message.Type.UNLOCK,
                        request.toJson().put("secondFactor", password.hasSecondFactor()),
                        ByteBuffer.wrap(secret)));
                return DriveStatus.fromJson(daemon.receive().result());
            } catch (CofferException e) {
                throw new CofferException(e.reason(), e.getMessage() + printed(errors), e);
            } catch (IOException e) {
                var printed = printed(errors);
                process.destroy();
                throw new CofferException(Reason.FAILED, "The vault's daemon ended without an answer." + printed, e);
            }
        } finally {
            Arrays.fill(secret, (byte) 0);
        }
    }

    /** libfuse and the JVM say what is wrong only on standard error. */
    private static String printed(InputStream errors) throws IOException {
        var text = new String(errors.readNBytes(Math.min(errors.available(), MOST_ERROR_BYTES)), UTF_8).strip();
        return text.isEmpty() ? "" : " (" + text.replaceAll("\\s+", " ") + ")";
    }
}
