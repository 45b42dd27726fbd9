import '@fontsource-variable/source-serif-4/wght.css';
import { mount } from 'svelte';
import { tauri } from './api/backend';
import App from './App.svelte';
import { Workspace } from './shell/workspace.svelte';
import './styles/tokens.css';
import './styles/base.css';
import './styles/layouts.css';

const workspace = new Workspace(tauri);
mount(App, { target: document.body, props: { workspace } });
workspace.launch();
