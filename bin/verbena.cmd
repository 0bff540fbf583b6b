@echo off
rem The verbena command on Windows. It takes JAVA_HOME's java, or else the one on the PATH.
setlocal
set "verbenaLib=%~dp0..\lib"
if exist "%~dp0build.sh" set "verbenaLib=%~dp0..\dist\target\lib"
if not exist "%verbenaLib%\verbena-launcher.jar" (
  echo verbena: this checkout is not built yet; run: mvn package -DskipTests 1>&2
  exit /b 1
)
set "verbenaJava=java"
if defined JAVA_HOME set "verbenaJava=%JAVA_HOME%\bin\java"
"%verbenaJava%" -XX:TieredStopAtLevel=1 -XX:-UsePerfData --enable-native-access=ALL-UNNAMED ^
  "-Dio.verbena.script=%~f0" -cp "%verbenaLib%\*" io.verbena.launcher.Main %*
exit /b %ERRORLEVEL%
