package app.coffer.app;

import app.coffer.control.Connection;
import app.coffer.control.JobMessages;
import app.coffer.control.Message;
import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.Password;
import app.coffer.crypto.WarmUp;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Kdf;
import app.coffer.format.KdfChoice;
import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import app.coffer.platform.Environment;
import app.coffer.platform.Hardening;
import app.coffer.tasks.JobEvent;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A rekey in a process of its own, which encrypts at full speed and takes the keys with it when it ends. Both ends of its pipe are here. */
public final class RekeyProcess {
    /** The one argument that makes the executable do it. It is no part of the command line's contract. */
    public static final String ARGUMENT = "--rekey-from-pipe";

    private RekeyProcess() {}

    /** Both paths are real ones. */
    public record Request(Path vault, Path target, CipherCombo cipher, Kdf.Function function) {
        private JsonObject toJson() {
            return new JsonObject()
                    .put("vault", vault)
                    .put("target", target)
                    .put("cipher", cipher)
                    .put("kdf", function);
        }

        private static Request fromJson(JsonObject json) throws JsonException {
            return new Request(
                    json.path("vault"),
                    json.path("target"),
                    json.constant("cipher", CipherCombo.class),
                    json.constant("kdf", Kdf.Function.class));
        }
    }

    /** Does what {@link Keys#rekey} does. A listener that throws cancels it, and so does the end of this process. */
    public static void run(
            Environment environment, Request request, Password old, Password fresh, JobEvent.Listener listener)
            throws CofferException {
        var messages = List.of(new Message(Message.Type.JOB, request.toJson()), message(old), message(fresh));
        try {
            OwnJvm.runJob(OwnJvm.forVault(environment, ARGUMENT, request.vault()), messages, listener);
        } catch (IOException e) {
            throw new CofferException(
                    Reason.FAILED,
                    "The copy broke off. The old vault is untouched; start the same copy again, and it goes on.",
                    e);
        } finally {
            messages.forEach(message -> Arrays.fill(message.bytes().array(), (byte) 0));
        }
    }

    /** The other end. Returns the exit code. */
    public static int serve() {
        Hardening.apply();
        // Not System.in, whose buffer would keep a copy of the passwords.
        try (var starter =
                new Connection(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out))) {
            try {
                rekey(starter);
                starter.send(Message.done(new JsonObject()));
                return 0;
            } catch (CofferException e) {
                starter.send(Message.failed(e));
                return e.reason().exitCode();
            }
        } catch (IOException _) {
            return Reason.FAILED.exitCode();
        }
    }

    private static void rekey(Connection starter) throws IOException, CofferException {
        var request = Request.fromJson(starter.receive().fields());
        var module = new AppModule(Environment.current(), _ -> {});
        var random = AppModule.random();
        var clock = AppModule.clock();
        var rekeying =
                new Rekeying(module.runtime(), AppModule.vaults(module.settings(clock), random, clock), random, clock);
        WarmUp.inBackground(random);
        try (var old = password(starter.receive());
                var fresh = new NewSecret(password(starter.receive()), null, KdfChoice.of(request.function(), null))) {
            rekeying.run(request.vault(), null, old, request.target(), fresh, request.cipher(), true, event -> {
                try {
                    starter.send(JobMessages.of(event));
                } catch (IOException e) {
                    throw new CofferException(Reason.CANCELLED, "Cancelled.", e);
                }
            });
        }
    }

    private static Message message(Password password) {
        return new Message(
                Message.Type.JOB,
                new JsonObject().put("secondFactor", password.hasSecondFactor()),
                ByteBuffer.wrap(password.pack()));
    }

    private static Password password(Message message) throws JsonException {
        return Password.unpack(message.bytes().array(), message.fields().flag("secondFactor"));
    }
}
