@echo off
rem The plugin ships no binary. This runs the installed one, or says once how to get it.
setlocal DisableDelayedExpansion

rem By its name alone, cmd would let a repository supply the binary.
set "binary="
for %%p in (prep-compact.exe) do set "binary=%%~$PATH:p"
if not defined binary set "binary=%USERPROFILE%\.local\bin\prep-compact.exe"
if not exist "%binary%" goto missing
"%binary%" %*
exit /b %errorlevel%

:missing
set "advice=prep-compact: the plugin needs its binary. Run install.ps1 from the prep-compact repository or release."
if "%~1"=="hook" goto hook
if "%~1"=="facts" (
  echo No facts are available. %advice%
  exit /b 0
)
>&2 echo %advice%
exit /b 1

:hook
"%SystemRoot%\System32\find.exe" "UserPromptSubmit" >nul || exit /b 0
set "data=%CLAUDE_PLUGIN_DATA%"
if not defined data set "data=%LOCALAPPDATA%\prep-compact"
if exist "%data%\advised" exit /b 0
mkdir "%data%\advised" 2>nul && echo {"systemMessage":"%advice%"}
exit /b 0
