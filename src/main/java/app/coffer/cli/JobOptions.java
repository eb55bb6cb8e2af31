package app.coffer.cli;

import app.coffer.app.VaultEntry;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The vault of a command that runs a job, and how to open it if it is locked. */
final class JobOptions {

    @Mixin
    VaultParameter vault = new VaultParameter();

    @Mixin
    KeyOptions keys = new KeyOptions();

    /** Set by a command whose work can be resumed. */
    @Nullable
    String resumeAdvice;

    private @Nullable Interruption interruption;

    /** Prints problems and remarks on standard error, and passes every event on. */
    void run(Context context, Job job, JobEvent.Listener listener) throws CofferException {
        var entry = vault.find(context);
        try {
            context.jobs().run(entry.path(), keys.masterkey(), () -> password(context, entry), job, event -> {
                // A daemon clears up by itself, so there a signal matters only if there is advice to give.
                if (interruption != null || resumeAdvice != null) {
                    interruption(context).check();
                }
                context.terminal().tell(event);
                listener.accept(event);
            });
        } finally {
            context.terminal().clearProgress();
            if (interruption != null) {
                interruption.close();
            }
        }
    }

    /** From here on the job runs in this process, which must not end in the middle of a file. */
    private Password password(Context context, VaultEntry entry) throws CofferException {
        var password = keys.password(context, entry);
        interruption(context).check();
        return password;
    }

    /** Made only once the work has begun, so that Ctrl-C at a prompt ends the command at once. */
    private Interruption interruption(Context context) {
        if (interruption == null) {
            interruption = new Interruption(context.terminal(), resumeAdvice);
        }
        return interruption;
    }
}
