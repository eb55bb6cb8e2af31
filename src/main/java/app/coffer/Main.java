package app.coffer;

import app.coffer.app.Benchmark;
import app.coffer.app.DaemonStarter;
import app.coffer.app.RekeyProcess;
import app.coffer.benchmark.BenchmarkMain;
import app.coffer.cli.CommandLineMain;
import app.coffer.daemon.DaemonMain;
import app.coffer.platform.Environment;
import app.coffer.platform.Posix;
import app.coffer.ui.WindowMain;
import java.util.List;

/** Picks the command line, the window, or one of the processes that they start. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(run(List.of(args)));
    }

    private static int run(List<String> arguments) {
        if (arguments.equals(List.of(DaemonStarter.ARGUMENT))) {
            return DaemonMain.run();
        }
        if (arguments.equals(List.of(Benchmark.ARGUMENT))) {
            return BenchmarkMain.run();
        }
        if (arguments.equals(List.of(RekeyProcess.ARGUMENT))) {
            return RekeyProcess.serve();
        }
        if (isForTheWindow(arguments) && Environment.current().hasDisplay()) {
            return WindowMain.run(arguments);
        }
        return arguments.isEmpty() ? CommandLineMain.explainNoDisplay() : runCommand(arguments);
    }

    private static int runCommand(List<String> arguments) {
        int code = CommandLineMain.run(arguments);
        if (DaemonStarter.hasLeftOneRunning()) {
            Posix.exitAtOnce(code);
        }
        return code;
    }

    /** A file manager opens a vault by passing one of its two files. */
    private static boolean isForTheWindow(List<String> arguments) {
        return arguments.isEmpty()
                || (arguments.size() == 1 && arguments.getFirst().endsWith(".cryptomator"));
    }
}
