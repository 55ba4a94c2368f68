@echo off
rem Runs Weir from its unpacked archive. WEIR_JAVA_OPTIONS adds options for the JVM, such as -Xmx8g.
"%~dp0runtime\bin\java.exe" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ^
  -Xlog:disable -XX:+DisplayVMOutputToStderr "-Dweir.launcher=%~f0" "-Dorg.sqlite.lib.path=%~dp0app\lib" ^
  %WEIR_JAVA_OPTIONS% -jar "%~dp0app\weir.jar" %*
