@echo off
rem Windows starts this file in place of the launcher beside it, as when Claude Code
rem starts the MCP server. It runs the launcher with Git Bash, which is seldom on
rem PATH. A plain "bash" there may be that of WSL, so it is never looked for.
setlocal
set "found="
if defined CLAUDE_CODE_GIT_BASH_PATH if exist "%CLAUDE_CODE_GIT_BASH_PATH%" set "found=%CLAUDE_CODE_GIT_BASH_PATH%"
for %%G in (git.exe) do set "git=%%~dp$PATH:G"
if not defined found if defined git if exist "%git%..\bin\bash.exe" set "found=%git%..\bin\bash.exe"
if not defined found if exist "%ProgramFiles%\Git\bin\bash.exe" set "found=%ProgramFiles%\Git\bin\bash.exe"
if not defined found if exist "%LocalAppData%\Programs\Git\bin\bash.exe" set "found=%LocalAppData%\Programs\Git\bin\bash.exe"
if not defined found for %%S in (sh.exe) do set "found=%%~$PATH:S"
if not defined found (
  >&2 echo carryover: Git Bash was not found. Install Git for Windows, or set CLAUDE_CODE_GIT_BASH_PATH to its bash.exe.
  exit /b 1
)
set "launcher=%~dp0carryover"
"%found%" "%launcher:\=/%" %*
exit /b %errorlevel%
