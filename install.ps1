# Installs prep-compact on Windows and wires it into Claude Code and Codex. See -Help.
#
# It is one block, so a download that breaks off does nothing, and `irm | iex` leaves nothing in the session.
# For Windows PowerShell 5.1 it keeps to ASCII and to that version's syntax.
& {
  [CmdletBinding(PositionalBinding = $false)]
  param(
    [string] $Dir = $env:PREP_COMPACT_INSTALL_DIR,
    [string] $Version = $env:PREP_COMPACT_VERSION,
    [string] $BaseUrl = $env:PREP_COMPACT_BASE_URL,
    [string] $Git = $env:PREP_COMPACT_GIT,
    [switch] $NoPath = [bool] $env:PREP_COMPACT_NO_PATH,
    [switch] $Help,
    [Parameter(ValueFromRemainingArguments = $true)] [string[]] $InstallOptions = @()
  )
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'

  # `deno task release` fills these in.
  $release_url = ''
  $release_version = ''

  $usage = @'
Usage: install.ps1 [OPTIONS] [OPTIONS OF `prep-compact install`]

  -Dir FOLDER     Where the binary goes (PREP_COMPACT_INSTALL_DIR; default ~\.local\bin)
  -Version X.Y.Z  Which release, or with -Git which tag vX.Y.Z (PREP_COMPACT_VERSION)
  -BaseUrl URL    Where the release's files are; may hold {version} (PREP_COMPACT_BASE_URL)
  -Git ADDRESS    Clone this repository and build from source (PREP_COMPACT_GIT)
  -NoPath         Do not add the folder to your PATH (PREP_COMPACT_NO_PATH=1)

In a checkout, with neither -BaseUrl nor -Git, it builds that checkout.

Example: .\install.ps1 -Dir ~\bin --host codex
'@

  function Say($text) { Write-Host "install.ps1: $text" }

  # Not `exit`, which under `irm | iex` would close the user's window.
  function Fail($text) { throw "install.ps1: $text" }

  function Find($name) {
    Get-Command $name -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
  }

  function Download($url, $name) {
    try { (New-Object Net.WebClient).DownloadFile("$url/$name", "$work\$name") }
    catch { Fail "could not download $url/$name ($($_.Exception.GetBaseException().Message))" }
  }

  function Get-Release($url) {
    $wanted = if ($Version) { $Version } else { $release_version }
    if ($url.Contains('{version}') -and -not $wanted) { Fail "$url needs -Version" }
    $url = $url.Replace('{version}', $wanted).TrimEnd('/')

    Download $url SHA256SUMS
    $pattern = if ($wanted) { [regex]::Escape($wanted) } else { '[\w.+-]+' }
    $line = @(Get-Content -LiteralPath "$work\SHA256SUMS") -match "^\w+ +prep-compact-$pattern-windows-x64\.zip$"
    if (-not $line) { Fail "$url/SHA256SUMS lists no $("prep-compact $wanted".Trim()) for windows-x64" }
    $expected, $archive = -split $line[-1]

    Say "downloading $archive"
    Download $url $archive
    $actual = (Get-FileHash -LiteralPath "$work\$archive" -Algorithm SHA256).Hash.ToLower()
    if ($actual -ne $expected) { Fail "wrong checksum for ${archive}: expected $expected, got $actual" }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    try { [IO.Compression.ZipFile]::ExtractToDirectory("$work\$archive", "$work\release") }
    catch { Fail "could not unpack $archive" }
    "$work\release\prep-compact.exe"
  }

  function Build($source) {
    Say 'building from source'
    # npx.cmd, as the execution policy may forbid npx.ps1.
    $npx, $deno = (Find npx.cmd), (Find deno)
    if (-not $npx -and -not $deno) { Fail 'building from source needs npx (it comes with Node) or Deno' }
    Push-Location -LiteralPath $source
    try { if ($npx) { & $npx -y deno@2.9.6 task build | Out-Host } else { & $deno task build | Out-Host } }
    finally { Pop-Location }
    if ($LASTEXITCODE) { Fail 'the build failed' }
    "$source\dist\prep-compact.exe"
  }

  function Build-Clone {
    if (-not (Find git)) { Fail '-Git needs git' }
    $tag = @(if ($Version) { '--branch', "v$Version" })
    & (Find git) -c advice.detachedHead=false clone --quiet @tag '--' $Git "$work\source" | Out-Host
    if ($LASTEXITCODE) { Fail "could not clone $Git" }
    Build "$work\source"
  }

  function Build-Checkout {
    # Piped, it has no folder, and the working directory is not ours to build.
    if (-not $PSScriptRoot -or -not (Test-Path -LiteralPath "$PSScriptRoot\tools\build.ts")) {
      Fail 'this copy is not part of a release or a checkout: pass -BaseUrl or -Git'
    }
    if ($Version) { Fail 'a checkout is built as it is: -Version needs -BaseUrl or -Git' }
    Build $PSScriptRoot
  }

  # A running program can be neither replaced nor deleted, but it can be renamed. So can a file that a
  # virus scanner holds, after a moment.
  function Rename($from, $to) {
    foreach ($pause in 50, 200, 1000, 3000) {
      try { return [IO.File]::Move($from, $to) } catch { Start-Sleep -Milliseconds $pause }
    }
    [IO.File]::Move($from, $to)
  }

  function Install-Binary($binary) {
    if (Test-Path -LiteralPath $installed -PathType Container) { Fail "$installed is a folder" }
    try {
      $null = [IO.Directory]::CreateDirectory($Dir)
      [IO.File]::Copy($binary, "$stage.new.exe")
    } catch { Fail "could not write to $Dir ($($_.Exception.GetBaseException().Message))" }
    $number = try { & "$stage.new.exe" --version } catch { $null }
    if (-not $number -or $LASTEXITCODE) { Fail 'the new binary does not run on this machine' }

    $upgrade = Test-Path -LiteralPath $installed
    if ($upgrade) { Rename $installed "$stage.old" }
    try {
      Rename "$stage.new.exe" $installed
      & $installed install @InstallOptions
      if (-not $LASTEXITCODE) { return Say "installed prep-compact $number as $installed" }
      if (-not $upgrade) { Fail "the binary is in place, but its hooks are not: see above, then run & `"$installed`" install" }
      Rename $installed "$stage.failed.old"
      Fail 'setting up the hooks failed; the previous binary is back in place'
    } finally {
      if ($upgrade -and -not (Test-Path -LiteralPath $installed)) { Rename "$stage.old" $installed }
    }
  }

  function Add-ToPath {
    $isOurs = { [Environment]::ExpandEnvironmentVariables($_).TrimEnd('\') -eq $Dir.TrimEnd('\') }
    if ($env:Path -split ';' | Where-Object $isOurs) { return }
    if ($NoPath) { return Say "$Dir is not on PATH. The hooks do not need it; add it to run prep-compact by name" }
    # Through the registry, as [Environment] would expand the %VARIABLES% in the user's PATH for good.
    $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
    if (-not ($path -split ';' | Where-Object $isOurs)) {
      $key.SetValue('Path', "$($path.TrimEnd(';'));$Dir".TrimStart(';'), 'ExpandString')
      # Unsetting any variable this way makes Explorer read them all again.
      [Environment]::SetEnvironmentVariable('PREP_COMPACT_UNSET', [NullString]::Value, 'User')
      Say "added $Dir to your PATH; other terminals see it once they are opened again"
    }
    $env:Path += ";$Dir"
  }

  if ($Help -or $InstallOptions -contains '--help') { return $usage }
  $InstallOptions = @($InstallOptions -ne '--')
  if ($InstallOptions -and $InstallOptions[0] -notlike '--*') { Fail "unknown option '$($InstallOptions[0])' (try: -Help)" }
  if ([Environment]::OSVersion.Platform -ne 'Win32NT') { Fail 'this is for Windows: use install.sh' }
  if (-not $Dir) { $Dir = "$env:USERPROFILE\.local\bin" }
  if (-not $BaseUrl) { $BaseUrl = $release_url }
  $Dir = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Dir)
  $Version = $Version -replace '^v'

  $installed = [IO.Path]::Combine($Dir, 'prep-compact.exe')
  $stage = "$Dir\.prep-compact.$([guid]::NewGuid())"
  $work = [IO.Directory]::CreateDirectory("$([IO.Path]::GetTempPath())prep-compact-$([guid]::NewGuid())").FullName
  try {
    $binary = if ($Git) { Build-Clone } elseif ($BaseUrl) { Get-Release $BaseUrl } else { Build-Checkout }
    Install-Binary $binary
    Add-ToPath
  } finally {
    Remove-Item -LiteralPath $work, "$stage.new.exe" -Recurse -Force -ErrorAction SilentlyContinue
    # An old binary that a hook still runs stays until the next time.
    if (Test-Path -LiteralPath $installed -PathType Leaf) {
      Get-ChildItem -LiteralPath $Dir -Filter '.prep-compact.*.old' -Force | Remove-Item -Force -ErrorAction SilentlyContinue
    }
  }
} @args
