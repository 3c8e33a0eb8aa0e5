"""The module of each distribution, which the package makes as it is imported."""

from support import run_python


def test_threads_can_import_them_while_the_package_runs():
    code = """
        import sys, threading
        from concurrent.futures import ThreadPoolExecutor
        from importlib import import_module
        import c10lite

        PACKAGE = "c10lite.distributions"
        names = [f"{PACKAGE}.{x}" for x in ("normal", "beta", "wishart", "absent")]
        searched, imports = threading.Semaphore(0), []

        class Watcher:
            def find_spec(self, name, path, target=None):
                if name in names:
                    searched.release()

        def hold_the_package(event, args):
            if event == "import" and args[0] == f"{PACKAGE}._gamma" and not imports:
                imports.extend(pool.submit(import_module, name) for name in names)
                for _ in names:
                    searched.acquire()

        sys.meta_path.insert(0, Watcher())
        sys.addaudithook(hold_the_package)
        with ThreadPoolExecutor(len(names)) as pool:
            import c10lite.distributions as package
        normal, beta, wishart, absent = imports
        assert normal.result() is package.normal is sys.modules[names[0]]
        assert (beta.result().Beta, wishart.result().Wishart) == (package.Beta, package.Wishart)
        assert isinstance(absent.exception(), ModuleNotFoundError)
        assert names[-1] not in sys.modules
    """
    run_python(code)
