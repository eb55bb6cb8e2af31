package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;

/** Counts one thing that a destination could not keep. A disk that lacks it lacks it for every file, so it is said once. */
final class Losses {
    private final String what;
    private long count;
    private String first = "";

    Losses(String what) {
        this.what = what;
    }

    void add(String path, FsException why) {
        if (count++ == 0) {
            first = path + ": " + why.getMessage();
        }
    }

    void tell(JobEvent.Listener listener) throws CofferException {
        if (count > 0) {
            listener.accept(new JobEvent.Remark(what + ": " + count + ". The first was " + first + "."));
        }
    }
}
