param([ValidateSet('add', 'remove')] [string] $Action, [string] $Folder)

# Read from the registry unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
$path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$entries = @($path -split ';' | Where-Object { $_ -and $_ -ne $Folder })
if ($Action -eq 'add') { $entries += $Folder }
$key.SetValue('Path', ($entries -join ';'), 'ExpandString')
